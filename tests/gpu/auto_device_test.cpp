#include <unistd.h>

#include "kernels/device/device_runner.h"
#include "kernels/device/free_gpus.h"
#include "tests/gpu/machine.h"
#include "tests/gpu/stand_ins/runtime.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

bool runsOnGpu(DeviceRunner& runner) {
  return runner.run([](Device& device) {
    device.allocate(64);
    return device.kind() == DeviceKind::Cuda;
  });
}

QString noticeOf(DeviceRunner& runner) {
  return QString::fromStdString(runner.takeNotice().value_or(""));
}

class AutoDeviceTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void theCpuUseAsksNothingOfTheDriver() {
    const Machine machine({""});
    Runtime::reset({machine.uuid(0)});
    DeviceRunner runner("auto");
    QVERIFY(!runsOnGpu(runner));
    QCOMPARE(machine.log(), QStringList());
    QCOMPARE(Runtime()->calls, 0);
  }

  void aDescriptionStartsNothing() {
    const Machine machine({""});
    Runtime::reset({machine.uuid(0)});
    for (const AutoUse use : {AutoUse::Cpu, AutoUse::Eager}) {
      DeviceRunner runner("auto", use);
      QVERIFY(runner.description().starts_with("CPU"));
    }
    QCOMPARE(machine.log(), QStringList());
    QCOMPARE(Runtime()->calls, 0);
  }

  void cudaIsNeverCalledUnlessAGpuIsKnownToBeFree() {
    for (const char* facts : {"compute=42", "used=9000", "init-error=9", "init-error=18"}) {
      const Machine machine({facts});
      Runtime::reset({machine.uuid(0)});
      {
        DeviceRunner runner("auto", AutoUse::Eager);
        QVERIFY(!runsOnGpu(runner));
        QTRY_COMPARE(machine.log(), QStringList{"nvml"});
        QTest::qWait(50);
        QVERIFY(!runsOnGpu(runner));
        QCOMPARE(noticeOf(runner), "");
      }
      QCOMPARE(Runtime()->calls, 0);
    }
  }

  void theFreeGpuIsFoundByItsUuid() {
    const Machine machine({"", "compute=42", "compute=43"});
    Runtime::reset({machine.uuid(2), machine.uuid(1), machine.uuid(0)});
    DeviceRunner runner("auto", AutoUse::Eager);
    QTRY_VERIFY(runsOnGpu(runner));
    QCOMPARE(Runtime()->everContexts, std::set{2});
  }

  void aGpuThatNvmlDidNotClearIsNotTaken() {
    const Machine machine({"", "compute=42"});
    Runtime::reset({machine.uuid(1)});
    DeviceRunner runner([] { return startFreeGpu(surveyGpus()); }, DeviceRunner::OnFailure::UseCpu);
    QVERIFY(!runsOnGpu(runner));
    QVERIFY(Runtime()->everContexts.empty());
  }

  void aNamedGpuIsTakenEvenIfItIsBusy() {
    const Machine machine({"compute=42"});
    Runtime::reset({machine.uuid(0)});
    for (const AutoUse use : {AutoUse::Cpu, AutoUse::Eager}) {
      DeviceRunner runner("cuda:0", use);
      QVERIFY(runsOnGpu(runner));
    }
    QCOMPARE(machine.log(), QStringList());
  }

  void theWindowWorksOnTheCpuWhileTheGpuStarts() {
    const Machine machine({""});
    Runtime::reset({machine.uuid(0)});
    DeviceRunner runner("auto", AutoUse::Eager);
    {
      const Runtime startIsHeldUp;
      QVERIFY(!runsOnGpu(runner));
      QTRY_VERIFY(!machine.log().empty());
      QVERIFY(!runsOnGpu(runner));
      QVERIFY(runner.description().starts_with("CPU"));
    }
    QTRY_VERIFY(runsOnGpu(runner));
    QCOMPARE(runner.description(), "CUDA, H100 (cuda:0)");
    QCOMPARE(Runtime()->bytesFreedUnseen, 0);
    QCOMPARE(Runtime()->bytesSpare, 0);
  }

  void aGpuThatFailsItsSelfCheckGetsNoJob() {
    const Machine machine({""});
    Runtime::reset({machine.uuid(0)});
    Runtime()->passesSelfCheck = false;
    DeviceRunner runner("auto", AutoUse::Eager);
    QString notice;
    QVERIFY(QTest::qWaitFor([&] {
      notice += noticeOf(runner);
      return runsOnGpu(runner) || !notice.isEmpty();
    }));
    VERIFY_CONTAINS(notice, "wrong answer in its self-check. Running on the CPU instead.");
    QVERIFY(!runsOnGpu(runner));
    QVERIFY(Runtime()->contexts.empty());
  }

  void anIdleWindowMakesWayForATrainerForGood() {
    const Machine machine({""});
    Runtime::reset({machine.uuid(0)});
    DeviceRunner runner("auto", AutoUse::Eager);
    QTRY_VERIFY(runsOnGpu(runner));

    // It looks once a second, and must not take its own context, hidden as in a container, for
    // another.
    machine.change({"used=510"});
    QTest::qWait(1300);
    QVERIFY(runsOnGpu(runner));

    machine.change({QString("used=1010 compute=%1:500,42:500").arg(getpid())});
    QTRY_VERIFY(Runtime()->contexts.empty());
    VERIFY_CONTAINS(noticeOf(runner), "given up, since it is in use by process 42");

    const int64_t calls = Runtime()->calls;
    machine.change({""});
    QVERIFY(!runsOnGpu(runner));
    QCOMPARE(noticeOf(runner), "");
    QCOMPARE(Runtime()->calls, calls);
  }

  void aFullGpuIsLeftAndTheJobRunsAgainOnTheCpu() {
    const Machine machine({""});
    Runtime::reset({machine.uuid(0)});
    DeviceRunner runner("auto", AutoUse::Eager);
    QTRY_VERIFY(runsOnGpu(runner));

    Runtime()->isFull = true;
    QVERIFY(!runner.run([&runner](Device&) { return runsOnGpu(runner); }));
    VERIFY_CONTAINS(noticeOf(runner), "CUDA, H100 (cuda:0) cannot be used: out of memory");
    QVERIFY(Runtime()->contexts.empty());
    QVERIFY(runner.description().starts_with("CPU"));
  }
};

BATCHSCOPE_SUITE(AutoDeviceTest);

}  // namespace
}  // namespace batchscope::test

#include "auto_device_test.moc"
