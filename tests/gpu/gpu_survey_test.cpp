#include <unistd.h>

#include "kernels/device/device_runner.h"
#include "kernels/device/free_gpus.h"
#include "kernels/device/gpu_occupancy.h"
#include "tests/gpu/machine.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Returns NVML's indices of the free GPUs, as in "0 2".
QString freeIndices(const Machine& machine, const GpuSurvey& survey) {
  QStringList indices;
  for (const std::string& uuid : survey.freeUuids) {
    for (int index = 0; index < 8; ++index) {
      if (uuid == machine.uuid(index)) {
        indices << QString::number(index);
      }
    }
  }
  return indices.join(' ');
}

QString obstaclesOf(const GpuSurvey& survey) {
  QStringList obstacles;
  for (const std::string& obstacle : survey.obstacles) {
    obstacles << QString::fromStdString(obstacle);
  }
  return obstacles.join("; ");
}

class GpuSurveyTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aGpuIsFreeUnlessAnotherProcessMayComputeThere_data() {
    QTest::addColumn<QString>("facts");
    QTest::addColumn<QString>("obstacle");
    const auto add = [](const char* name, const QString& facts, const char* obstacle) {
      QTest::newRow(name) << facts << obstacle;
    };
    add("idle", "", "");
    add("a trainer", "used=70000 compute=42:69990", "cuda:0 (H100) is in use by process 42");
    add("a trainer that has just begun", "used=60 compute=42:50", "process 42");
    add("a trainer of unknown size", "compute=42", "process 42");
    add("a hundred processes", "compute=" + QString("41:1,").repeated(99) + "42:1", "process 42");
    add("ourselves", QString("used=510 compute=%1:500").arg(getpid()), "");
    add("ourselves and a trainer", QString("compute=%1:500,42:500").arg(getpid()), "process 42");
    add("an MPS client", "used=40 mps=42:30", "process 42");
    add("no MPS", "mps-error=3", "");
    add("a trainer in another container", "used=420", "420 MiB in use");
    add("a desktop", "display=1 used=3300 graphics=7:900,8:2100", "");
    add("a desktop seen from a container", "display=1 used=700", "");
    add("a browser that also computes", "display=1 used=400 graphics=7:200,8:90 compute=8:90", "");
    add("a trainer that also draws", "display=1 used=900 graphics=8:800 compute=8:800",
        "process 8");
    add("a small one without a screen", "used=95 graphics=8:90 compute=8:90", "process 8");
    add("a trainer beside a desktop", "display=1 used=400 graphics=7:200 compute=42:150",
        "process 42");
    add("a hidden one beside a desktop", "display=1 used=6000 graphics=7:200", "5800 MiB");
    add("exclusive mode", "mode=3", "exclusive");
    add("MIG", "mig=1", "MIG");
    add("no list of processes", "compute-error=4", "does not tell");
    add("no list of MPS clients", "mps-error=999", "does not tell");
    add("no account of memory", "memory-error=3", "does not tell");
    add("a lost GPU", "handle-error=15", "a GPU does not tell");
    add("NVML of another driver", "init-error=18", "version mismatch");
  }

  void aGpuIsFreeUnlessAnotherProcessMayComputeThere() {
    QFETCH(const QString, facts);
    QFETCH(const QString, obstacle);
    const Machine machine({facts});
    const GpuSurvey survey = surveyGpus();
    VERIFY_CONTAINS(obstaclesOf(survey), obstacle);
    QCOMPARE(survey.obstacles.empty(), obstacle.isEmpty());
    QCOMPARE(freeIndices(machine, survey), obstacle.isEmpty() ? "0" : "");
  }

  void ourOwnContextIsKnownInAContainerToo_data() {
    QTest::addColumn<QString>("facts");
    QTest::addColumn<bool>("isFree");
    QTest::newRow("listed") << "used=510 compute=5:500" << true;
    QTest::newRow("listed without its size") << "used=510 compute=5" << true;
    QTest::newRow("under the host's id") << "used=510 compute=9005:500" << true;
    QTest::newRow("hidden") << "used=510" << true;
    QTest::newRow("listed, with a trainer") << "used=1010 compute=5:500,42:500" << false;
    QTest::newRow("listed, with a hidden trainer") << "used=810 compute=5:500" << false;
    QTest::newRow("both under the host's ids") << "used=1010 compute=9005:500,9042:500" << false;
    QTest::newRow("both hidden") << "used=1010" << false;
  }

  void ourOwnContextIsKnownInAContainerToo() {
    QFETCH(const QString, facts);
    QFETCH(const bool, isFree);
    const Machine machine({facts});
    const GpuUse use = Nvml().useOf(machine.uuid(0)).value_or(GpuUse{.isExclusive = true});
    QCOMPARE(!whyOccupied(use, {.pid = 5, .hasContext = true}), isFree);
  }

  void onlyWhatCudaWillSeeCounts_data() {
    QTest::addColumn<QStringList>("gpus");
    QTest::addColumn<QString>("visible");
    QTest::addColumn<QString>("free");
    QTest::addColumn<QString>("obstacle");
    const auto add = [](const char* name, const QStringList& gpus, const char* visible,
                        const char* free, const char* obstacle) {
      QTest::newRow(name) << gpus << visible << free << obstacle;
    };
    const QStringList three{"", "compute=42", ""};
    add("a free index", three, "2", "2", "");
    add("a busy index", three, "1", "", "cuda:0 (H100) is in use");
    add("several", three, "2, 1,0", "2 0", "cuda:1 (H100) is in use");
    add("up to a wrong index", three, "0,7,2", "0", "");
    add("up to a negative one", three, "0,-1,2", "0", "");
    add("the start of a UUID", three, "GPU-a232", "2", "");
    add("that of a busy one", three, "GPU-a132f937", "", "process 42");
    add("that of several", three, "GPU-a", "", "");
    add("NVML's order is not the bus's", {"bus=9 compute=42", "bus=3"}, "0", "1", "");
    add("a cgroup hides one", {"handle-error=4", "", "compute=42"}, "0", "1", "");
    add("kinds that CUDA may reorder", {"name=T4", "compute=42"}, "0", "", "several kinds");
    add("all of them free", {"name=T4", ""}, "0", "0 1", "");
    add("a UUID among kinds", {"name=T4", "compute=42"}, "GPU-a0", "0", "");
    add("a MIG instance", {"", "mig=1"}, "MIG-5c89852c-d268", "", "MIG");
    add("an index beside MIG", {"", "mig=1"}, "0", "", "MIG");
  }

  void onlyWhatCudaWillSeeCounts() {
    QFETCH(const QStringList, gpus);
    QFETCH(const QString, visible);
    QFETCH(const QString, free);
    QFETCH(const QString, obstacle);
    const Machine machine(gpus);
    qputenv("CUDA_VISIBLE_DEVICES", visible.toUtf8());
    const GpuSurvey survey = surveyGpus();
    QCOMPARE(freeIndices(machine, survey), free);
    VERIFY_CONTAINS(obstaclesOf(survey), obstacle);
    QCOMPARE(survey.obstacles.empty(), obstacle.isEmpty());
  }

  void theOrderOfTheBusSettlesIndices() {
    const Machine machine({"name=T4", "compute=42"});
    QCOMPARE(obstaclesOf(surveyGpus()), "H100 is in use by process 42");
    qputenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
    QCOMPARE(obstaclesOf(surveyGpus()), "cuda:1 (H100) is in use by process 42");
    qputenv("CUDA_VISIBLE_DEVICES", "0");
    QCOMPARE(freeIndices(machine, surveyGpus()), "0");
  }

  void hiddenGpusAreNotEvenAskedAbout() {
    const Machine machine({""});
    for (const char* visible : {"", "-1", "NoDevFiles"}) {
      qputenv("CUDA_VISIBLE_DEVICES", visible);
      const GpuSurvey survey = surveyGpus();
      QVERIFY(survey.freeUuids.empty() && survey.obstacles.empty());
    }
    QCOMPARE(machine.log(), QStringList());
  }

  void withoutADriverThereIsNoGpu() {
    const Machine machine({"init-error=9"});
    const GpuSurvey survey = surveyGpus();
    QVERIFY(survey.freeUuids.empty() && survey.obstacles.empty());
  }

  void aDeviceIsNamedExactly() {
    for (const char* choice : {"auto", "cpu", "strict", "cuda", "cuda:0", "cuda:12"}) {
      QVERIFY2(isDeviceChoice(choice), choice);
    }
    for (const char* choice :
         {"", "gpu", "cuda:", "cuda:-1", "cuda:+1", "cuda:1x", "cuda0", "cuda:99999999999"}) {
      QVERIFY2(!isDeviceChoice(choice), choice);
      QVERIFY_THROWS_EXCEPTION(std::invalid_argument, DeviceRunner{choice});
    }
  }
};

BATCHSCOPE_SUITE(GpuSurveyTest);

}  // namespace
}  // namespace batchscope::test

#include "gpu_survey_test.moc"
