"""What the template must keep true, beyond what cfn-lint checks."""

import json
import re

from atua_api.http.app import COMMON_HEADERS, PREFLIGHT_HEADERS
from tests.support.template import logical_id, properties, resources, template
from tools.deploy import quota_warning
from tools.external import LAMBDA_PYTHON

FUNCTIONS = {n: r["Properties"] for n, r in resources("AWS::Serverless::Function").items()}


def sources(type):
    events = ((f, e) for f in FUNCTIONS.values() for e in f.get("Events", {}).values())
    return [(function, event["Properties"]) for function, event in events if event["Type"] == type]


def test_what_is_stored_outlives_the_stack_and_can_be_restored():
    for name in ("Table", "SigningSecret"):
        resource = template()["Resources"][name]
        assert resource["DeletionPolicy"] == resource["UpdateReplacePolicy"] == "Retain"
    assert properties("Table")["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]


def test_the_time_to_live_is_on_the_attribute_that_receipts_have(cloud):
    assert cloud.stone().order("p1", 1, once="k" * 16).ok
    attribute = properties("Table")["TimeToLiveSpecification"]["AttributeName"]
    assert [item["sk"]["S"] for item in cloud.dump() if attribute in item] == ["receipt"]


def test_a_message_stays_hidden_for_six_time_outs_and_workers_are_capped_by_their_queue():
    assert len(sources("SQS")) == 3
    for function, source in sources("SQS"):
        queue = properties(logical_id(source["Queue"]))
        assert queue["VisibilityTimeout"] >= 6 * function["Timeout"]
        assert source["FunctionResponseTypes"] == ["ReportBatchItemFailures"]
        assert "MaximumConcurrency" in source["ScalingConfig"]
    assert not any("ReservedConcurrentExecutions" in function for function in FUNCTIONS.values())


def test_every_failure_ends_in_a_queue_with_an_alarm():
    [(_, stream)] = sources("DynamoDB")
    assert 0 < stream["MaximumRetryAttempts"] <= 10
    ends = {logical_id(stream["DestinationConfig"]["OnFailure"]["Destination"])}
    for _, source in sources("SQS"):
        redrive = properties(logical_id(source["Queue"]))["RedrivePolicy"]
        ends.add(logical_id(redrive["deadLetterTargetArn"]))
    alarms = [alarm["Properties"] for alarm in resources("AWS::CloudWatch::Alarm").values()]
    watched = {
        logical_id(a["Dimensions"][0]["Value"]) for a in alarms if a.get("Namespace") == "AWS/SQS"
    }
    assert watched == ends and len(ends) == 3
    assert all(alarm["AlarmActions"] == [{"Ref": "AlarmTopic"}] for alarm in alarms)


def test_the_gateways_cors_is_the_handlers():
    cors = properties("HttpApi")["CorsConfiguration"]
    expected = {
        "Access-Control-Allow-Origin": ", ".join(cors["AllowOrigins"]),
        "Access-Control-Allow-Methods": ", ".join(cors["AllowMethods"]),
        "Access-Control-Allow-Headers": ", ".join(cors["AllowHeaders"]),
        "Access-Control-Expose-Headers": ", ".join(cors["ExposeHeaders"]),
        "Access-Control-Max-Age": str(cors["MaxAge"]),
    }
    assert expected.items() <= (COMMON_HEADERS | PREFLIGHT_HEADERS).items()


def test_the_access_log_has_no_path_and_no_header_and_every_log_expires():
    fields = re.findall(r"\$context\.(\S+)", properties("HttpStage")["AccessLogSettings"]["Format"])
    assert set(fields) <= {
        *("requestId", "identity.sourceIp", "httpMethod", "status"),
        *("responseLatency", "error.responseType"),
    }
    groups = resources("AWS::Logs::LogGroup")
    assert len(groups) == len(FUNCTIONS) + 1
    assert all("RetentionInDays" in group["Properties"] for group in groups.values())


def test_the_api_times_out_before_the_gateway_and_runs_the_python_it_is_compiled_for():
    assert FUNCTIONS["ApiFunction"]["Timeout"] < 30
    assert template()["Globals"]["Function"]["Runtime"] == f"python{LAMBDA_PYTHON}"


def test_the_dashboard_is_json():
    assert json.loads(properties("Dashboard")["DashboardBody"]["Fn::Sub"])["widgets"]


def test_a_new_accounts_quota_gets_a_warning():
    assert "only 10" in quota_warning(10)
    assert quota_warning(1000) is None


def test_the_access_log_has_the_name_that_takes_no_room_in_the_regions_policy():
    assert properties("AccessLogs")["LogGroupName"]["Fn::Sub"].startswith("/aws/vendedlogs/")


def test_the_silent_schedule_alarm_sounds_after_five_minutes_with_cloudwatchs_look_back():
    alarm = properties("SilentScheduleAlarm")
    assert alarm["Period"] * (alarm["EvaluationPeriods"] + 2) == 300
    assert alarm["TreatMissingData"] == "breaching"
