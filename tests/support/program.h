#pragma once

#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace batchscope::test {

struct ProgramResult {
  int exitCode = -1;  ///< -1 after a crash or a hang
  QString out;
  QString err;

  QJsonObject json() const { return QJsonDocument::fromJson(out.toUtf8()).object(); }
};

/// Runs a line of shell in `folder`, with the built programs on PATH and no display.
inline ProgramResult runShell(const std::string& folder, const QString& line) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("PATH", BATCHSCOPE_BIN_DIR ":" + environment.value("PATH"));
  for (const char* name : {"BATCHSCOPE_DEVICE", "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
    environment.remove(name);
  }
  // Whatever the machine has, these tests see no GPU.
  environment.insert("CUDA_VISIBLE_DEVICES", "");

  QProcess process;
  process.setProcessEnvironment(environment);
  process.setWorkingDirectory(QString::fromStdString(folder));
  process.start("sh", {"-c", line});
  process.closeWriteChannel();
  const bool ended =
      process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
  return {ended ? process.exitCode() : -1, process.readAllStandardOutput(),
          process.readAllStandardError()};
}

}  // namespace batchscope::test
