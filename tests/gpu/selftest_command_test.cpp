#include "kernels/device/cuda_device.h"
#include "tests/gpu/machine.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Runs the real program, with its real CUDA runtime, on the stand-ins for the driver's libraries.
ProgramResult cliOnStandIns(const QString& arguments) {
  const Scratch scratch;
  scratch.write("batch.json", R"({"input_ids": [[5, 6, 7]], "labels": [[-100, 6, 7]]})");
  return runShell(scratch.path(""),
                  "env -u CUDA_VISIBLE_DEVICES LD_LIBRARY_PATH='" BATCHSCOPE_STAND_IN_DIR
                  "' batchscope-cli " +
                      arguments);
}

class SelftestCommandTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void withNoGpuItSaysWhatItTested() {
    const Machine machine({});
    const ProgramResult result = cliOnStandIns("selftest");
    QCOMPARE(result.exitCode, 0);
    VERIFY_CONTAINS(result.out, "against the strict test device");
    VERIFY_CONTAINS(result.out, " 0 different");
    VERIFY_CONTAINS(result.out, "No GPU was tested, since none is visible");
    QCOMPARE(machine.log(), QStringList{"nvml"});
  }

  void theCpuAloneCanBeTestedBesideAGpu() {
    const Machine machine({"compute=42"});
    const QJsonObject report = cliOnStandIns("selftest --device cpu --json").json();
    QCOMPARE(report["passed"], true);
    QCOMPARE(report["gpu_tested"], false);
    QVERIFY(report["device"].toString().startsWith("CPU"));
    QCOMPARE(machine.log(), QStringList());
  }

  void aGpuThatIsLeftAloneIsAFailure() {
    for (const auto& [facts, cause] :
         {std::pair{"compute=42", "cuda:0 (H100) is in use by process 42"},
          std::pair{"init-error=18", "version mismatch"}}) {
      const Machine machine({facts});
      const ProgramResult result = cliOnStandIns("selftest");
      QCOMPARE(result.exitCode, 2);
      QCOMPARE(result.out, "");
      VERIFY_CONTAINS(result.err, "No GPU was tested");
      VERIFY_CONTAINS(result.err, cudaIsBuiltIn() ? cause : "CPU-only");
      VERIFY_CONTAINS(result.err, cudaIsBuiltIn() ? "--device cuda:N" : "--device cpu");
      QCOMPARE(machine.log(), QStringList{"nvml"});
    }
  }

  void aFreeGpuThatCannotBeStartedIsAFailure() {
    const Machine machine({""});
    const ProgramResult result = cliOnStandIns("selftest");
    QCOMPARE(result.exitCode, 2);
    QCOMPARE(result.out, "");
    VERIFY_CONTAINS(result.err,
                    cudaIsBuiltIn()
                        ? "the NVIDIA driver is for CUDA 11.4, and this build needs one for CUDA 1"
                        : "CPU-only");
    QCOMPARE(machine.log(), (cudaIsBuiltIn() ? QStringList{"nvml", "cuda"} : QStringList{"nvml"}));
  }

  void commandsLoadNoLibraryOfTheDriver() {
    const Machine machine({""});
    for (const char* command : {"check batch.json", "pack batch.json", "audit batch.json --list",
                                "audit batch.json -o report.jsonl"}) {
      QCOMPARE(cliOnStandIns(command).exitCode, 0);
    }
    QCOMPARE(machine.log(), QStringList());
  }
};

BATCHSCOPE_SUITE(SelftestCommandTest);

}  // namespace
}  // namespace batchscope::test

#include "selftest_command_test.moc"
