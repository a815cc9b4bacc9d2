#include "engine/session/session.h"

#include <filesystem>
#include <numeric>

#include "engine/samples/samples.h"
#include "tests/support/checking.h"
#include "tests/support/run_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// A source that is no dump: each of its batches is one row of a table.
class RowSource final : public session::BatchSource {
 public:
  explicit RowSource(std::vector<std::string> rows) : rows_(std::move(rows)) {}

  std::optional<intake::Batch> next(const Context& /*context*/) override {
    if (given_ == std::ssize(rows_)) {
      return std::nullopt;
    }
    intake::Batch batch = batchOf(rows_[given_]);
    batch.origin = {.file = "table", .place = {.step = given_++}};
    return batch;
  }

  double shareDone() const override {
    return static_cast<double>(given_) / static_cast<double>(rows_.size());
  }

 private:
  std::vector<std::string> rows_;
  int64_t given_ = 0;
};

class SessionTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void openSaysWhatAnInputIs() {
    using session::InputKind;
    const Scratch scratch;
    const std::string run = writeCleanRun(scratch, 2, 1);
    auditInto(scratch.path("report.jsonl"), {run});
    samples::writeFiles(samples::named("profiling").makeFiles(), scratch.path("database"));
    samples::writeFiles(samples::named("trtllm").makeFiles(), scratch.path("tree"));
    scratch.write("arrays/input_ids.npy", samples::named("trtllm").makeFiles().at(
                                              "cpp/tests/resources/data/input_tokens.npy"));
    scratch.write("arrays/config.json", "{}");

    for (const auto& [path, kind] : std::vector<std::pair<std::string, InputKind>>{
             {scratch.write("batch.json", cleanDump()), InputKind::Batches},
             {scratch.path("arrays"), InputKind::Batches},
             {scratch.write("matrix.csv", "1,2,3\n4,5,6\n"), InputKind::Batches},
             {scratch.write("times.csv", "m,latency_us\n1,2\n2,3\n"), InputKind::Profile},
             {scratch.path("database"), InputKind::Profile},
             {scratch.path("tree"), InputKind::Tree},
             {run, InputKind::Run},
             {scratch.path("report.jsonl"), InputKind::Run}}) {
      const session::OpenInput input = session::Session().open({path}, strictContext().progress);
      QVERIFY2(input.kind == kind, path.c_str());
      QCOMPARE(input.name, path);
      QCOMPARE(input.dump != nullptr, kind == InputKind::Batches);
      QCOMPARE(input.profile != nullptr, kind == InputKind::Profile);
      QCOMPARE(input.tree != nullptr, kind == InputKind::Tree);
      QCOMPARE(input.run != nullptr, kind == InputKind::Run);
    }
  }

  void aSampleRunLeavesNoFolderBehind() {
    session::OpenInput input = session::Session().open({"run", true}, strictContext().progress);
    const std::string folder = input.run->path;
    QVERIFY(!std::filesystem::is_empty(folder));
    input = {};
    QVERIFY(!std::filesystem::exists(folder));
  }

  void theTokenizerIsLoadedOnce() {
    const Scratch scratch;
    const std::string json = R"({"model": {"vocab": {"a": 0}}})";
    Settings settings;
    settings.setText(options::tokenizer, scratch.write("tokenizer.json", json));
    Progress& progress = strictContext().progress;
    const session::Session first(settings);
    const tokenizer::SharedTokenizer loaded = first.tokenizer(progress);
    std::filesystem::remove(scratch.path("tokenizer.json"));

    QVERIFY(loaded != nullptr);
    QVERIFY(first.with(Settings(settings).set(options::cp, 2)).tokenizer(progress) == loaded);
    QVERIFY(first.withOwnDevice().tokenizer(progress) == loaded);
    QVERIFY(first.with({}).tokenizer(progress) == nullptr);
    settings.setText(options::tokenizer, scratch.write("other/tokenizer.json", json));
    QCOMPARE(first.with(settings).tokenizer(progress)->source,
             scratch.path("other/tokenizer.json"));
  }

  void theDeviceLastsWhileTheSettingsNameIt() {
    const auto deviceOf = [](const session::Session& each) {
      return each.run(strictContext().progress,
                      [](const Context& context) { return &context.device; });
    };
    const session::Session first(flags("--device cpu"));
    const session::Session strict = first.with(flags("--device strict"));
    const session::Session twin = first.withOwnDevice();
    QVERIFY(deviceOf(first.with(flags("--device cpu --cp 2"))) == deviceOf(first));
    QVERIFY(deviceOf(twin) != deviceOf(first));
    QVERIFY(deviceOf(strict)->kind() == DeviceKind::Strict);
  }

  void eachBatchKnowsItsOrigin() {
    const Scratch scratch;
    const std::string path =
        scratch.write("step_412/rank3.json", fmt::format("[{}, {}]", cleanDump(), faultyDump()));
    const CheckReport report = checkDump(strictContext(), readFile(path), {});
    QCOMPARE(report.batches.size(), 2U);
    for (const BatchReport& batch : report.batches) {
      QCOMPARE(batch.origin.file, path);
      QCOMPARE(batch.origin.place.text(), "step 412, rank 3");
    }
  }

  void anySourceOfBatchesIsChecked() {
    RowSource source({cleanDump(), faultyDump(), cleanDump()});
    const std::vector<BatchReport> reports = checkAll(strictContext(), source);
    QCOMPARE(reports.size(), 3U);
    QCOMPARE(outlineOf(reports[0].findings), "");
    QCOMPARE(outlineOf(reports[1].findings), findingsIn(faultyDump()));
    QVERIFY(!reports[1].findings.empty());
    QCOMPARE(reports[1].origin.place.step, 1);
  }

  void anAreaThatRefusesLeavesTheOthersTheirResults() {
    std::string json = faultyDump();
    json.insert(1, R"("ranks_bev": [0, 1], )");
    const Dump dump = dumpOfJson(json);
    const BatchReport report = checkBatch(
        strictContext(), session::Session().chosenBatch(strictContext(), dump, "packing"));
    QCOMPARE(outlineOf(report.findings), findingsIn(faultyDump()));
    QCOMPARE(report.refusals.size(), 1U);
    QVERIFY(report.refusals.front().area == "bev");
    VERIFY_REFUSED(checkDump(strictContext(), dump, {}), "batch.json",
                   report.refusals.front().error.what());
  }

  void aTensorBorrowsMemoryAndKeepsItsOwnerAlive() {
    auto owner = std::make_shared<Ints>(9);
    std::iota(owner->begin(), owner->end(), 10);
    const int64_t* elements = owner->data();
    const std::weak_ptr<Ints> watcher = owner;
    {
      const Tensor aligned = Tensor::borrowing(DType::Int64, {1, 8}, elements, owner);
      const Tensor odd = Tensor::borrowing(DType::Int64, {1, 8}, elements + 1, owner);
      owner.reset();
      QVERIFY(!watcher.expired());
      QVERIFY(aligned.bytes(strictContext().progress).as<int64_t>().data() == elements);
      QVERIFY(odd.bytes(strictContext().progress).as<int64_t>().data() != elements + 1);
      for (Device* device : allDevices()) {
        const Dump dump = dumpOf({{"input_ids", aligned}, {"labels", odd}});
        QCOMPARE(packingOf(reportOn(dump, "--labels shifted", *device)).labels.offset, 1);
      }
      QCOMPARE(intsOf(aligned), (Ints{10, 11, 12, 13, 14, 15, 16, 17}));
    }
    QVERIFY(watcher.expired());
  }
};

BATCHSCOPE_SUITE(SessionTest);

}  // namespace
}  // namespace batchscope::test

#include "session_test.moc"
