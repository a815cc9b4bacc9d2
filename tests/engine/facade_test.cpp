#include <batchscope/batchscope.h>

#include "tests/cli/command_suite.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

std::string facadeErrorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const api::Error& error) {
    return error.what();
  }
  return "no error";
}

api::Dump leakingBatch() {
  return api::Dump()
      .set("input_ids", api::Tensor::of<int64_t>({1, 6}, {5, 6, 7, 8, 9, 10}))
      .set("labels", api::Tensor::of<int64_t>({1, 6}, {-100, -100, 7, 8, -100, 10}))
      .set("position_ids", api::Tensor::of<int32_t>({1, 6}, {0, 1, 2, 0, 1, 2}));
}

class FacadeTest : public CommandSuite {
  Q_OBJECT

 private Q_SLOTS:

  void eachCallGivesWhatItsCommandDoes() {
    struct Case {
      QString command;
      QString sample;
      api::Result (*call)(const api::Dump&, const api::Settings&);
    };

    for (const auto& [command, sample, call] :
         {Case{"check", "label-leak", api::check}, Case{"pack", "speech", api::pack},
          Case{"positions", "video", api::positions}, Case{"bev", "street", api::bev}}) {
      QCOMPARE(cli("sample " + sample + " -o in.safetensors").exitCode, 0);
      const bool writes = command != "check";
      const ProgramResult expected =
          cli(command + " in.safetensors --json" + (writes ? " -o cli.safetensors" : ""));
      const api::Result result =
          call(api::Dump::read(scratch().path("in.safetensors")), {{"device", "cpu"}});
      QCOMPARE(result.json + "\n", expected.out.toStdString());
      QCOMPARE(result.passed, expected.exitCode == 0);
      QCOMPARE(result.tensors.names().empty(), !writes);
      if (writes) {
        result.tensors.write(scratch().path("own.safetensors"));
        QCOMPARE(run("cmp cli.safetensors own.safetensors").exitCode, 0);
      }
    }
  }

  void aBevPlanPoolsOtherValuesAsBevDoes() {
    const auto floats = [](const api::Shape& shape, const std::vector<float>& values) {
      return api::Tensor::of(shape, values);
    };
    api::Dump call;
    call.set("depth", floats({1, 1, 2, 1, 2}, {0, 0, 0, 0}))
        .set("feat", floats({1, 1, 1, 2, 1}, {0, 0}))
        .set("grad_out", floats({1, 1, 1, 1, 3}, {0, 0, 0}))
        .set("ranks_depth", api::Tensor::of<int32_t>({3}, {0, 3, 1}))
        .set("ranks_feat", api::Tensor::of<int32_t>({3}, {0, 1, 1}))
        .set("ranks_bev", api::Tensor::of<int32_t>({3}, {0, 0, 2}));
    const api::Settings settings{{"bev-shape", "1,1,1,3,1"}};
    const api::BevPlan plan(call, settings);
    const api::Tensor depth = floats({1, 1, 2, 1, 2}, {1, 2, 3, 4});
    const api::Tensor feat = floats({1, 1, 1, 2, 1}, {10, 100});
    const api::Dump pooled = plan.pool(depth, feat, floats({1, 1, 1, 1, 3}, {1, 5, 2}));
    QCOMPARE(pooled.at("output").values<float>(), (std::vector<float>{410, 0, 200}));
    QCOMPARE(pooled.at("grad_depth").values<float>(), (std::vector<float>{10, 200, 0, 100}));
    QCOMPARE(pooled.at("grad_feat").values<float>(), (std::vector<float>{1, 8}));
    QCOMPARE(plan.pool(depth, feat).names(), std::vector<std::string>{"output"});

    QVERIFY(facadeErrorOf([&] { plan.pool(feat, feat); }).starts_with("depth is"));
    call.set("ranks_bev", api::Tensor::of<int32_t>({3}, {0, 0, 3}));
    QVERIFY(facadeErrorOf([&] { api::BevPlan(call, settings); }).find("not among the 3 cells") !=
            std::string::npos);
  }

  void aTensorReplacesTheRowsOfItsName() {
    const api::Tensor row = api::Tensor::of<int64_t>({2}, {5, 6});
    QCOMPARE(api::Dump().set("labels.0", row).set("labels.1", row).set("labels", row).names(),
             std::vector<std::string>{"labels"});
  }

  void aBatchInMemoryIsChecked() {
    const api::Result result = api::check(leakingBatch());
    QVERIFY(!result.passed);
    const api::Finding& finding = result.findings.at(0);
    QCOMPARE(finding.rule, "packing.label-leak");
    QCOMPARE(finding.severity, api::Severity::Error);
    QCOMPARE(finding.tensor, "labels");
    QCOMPARE(finding.index, 3);
    QVERIFY(api::check(leakingBatch(), {{"ignore", "label-leak"}, {"ignore", "packing.cu-end"}})
                .passed);
  }

  void selectNarrowsACall() {
    api::Dump both = leakingBatch();
    both.set("clean.input_ids", both.at("input_ids"))
        .set("clean.attention_mask", api::Tensor::of<bool>({1, 6}, std::vector(6, true)));
    QCOMPARE(both.at("clean.attention_mask").values<bool>(), std::vector(6, true));
    QVERIFY(!api::check(both).passed);
    QVERIFY(api::check(both, {{"select", "clean"}}).passed);
  }

  void settingATensorLeavesCopiesAlone() {
    const api::Dump original = leakingBatch();
    api::Dump copy = original;
    copy.set("labels", api::Tensor::of<float>({}, {1.5F}));
    QCOMPARE(copy.names(), original.names());
    QCOMPARE(copy.at("labels").values<float>(), std::vector{1.5F});
    QCOMPARE(original.at("labels").shape(), (api::Shape{1, 6}));
  }

  void whateverGoesWrongIsOneKindOfError() {
    const std::vector<std::pair<std::function<void()>, std::string>> refusals{
        {[] { api::Dump::read("absent.pt"); }, "absent.pt: cannot be read"},
        {[] { api::pack(leakingBatch(), {{"cp", "0"}}); }, "--cp must be at least 1"},
        {[] { api::pack(leakingBatch(), {{"speed", "9"}}); }, "no setting named speed"},
        {[] { api::check({}); }, "nothing to check"},
        {[] { leakingBatch().at("mask"); }, "no tensor named mask"},
        {[] { leakingBatch().at("labels").values<float>(); }, "int64, not float32"},
        {[] { api::Tensor::of<int8_t>({3}, {1}); }, "do not fill int8 [3]"},
        {[] { const api::Tensor tensor("long", {}, {}); }, "no dtype named long"}};
    for (const auto& [action, cause] : refusals) {
      const std::string message = facadeErrorOf(action);
      QVERIFY2(message.find(cause) != std::string::npos, message.c_str());
    }
  }
};

BATCHSCOPE_SUITE(FacadeTest);

}  // namespace
}  // namespace batchscope::test

#include "facade_test.moc"
