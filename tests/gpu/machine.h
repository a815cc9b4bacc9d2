#pragma once

#include <string>

#include <QStringList>

#include "tests/support/builders.h"

namespace batchscope::test {

/// The machine that the stand-in libraries tell of, to this process and to those that it starts.
///
/// Each GPU is a line of words, in NVML's order. A word overrides a fact of an idle H100:
///   name=A100 bus=7 mig=1 mode=3 display=1
///   used=900                                   MiB in all
///   compute=42:800,43 mps=... graphics=...     processes, each with its MiB if they are known
///   init-error=18 handle-error=4 memory-error=3 compute-error=3 mps-error=3     NVML's answers
class Machine {
 public:
  /// It also clears CUDA's variables.
  explicit Machine(const QStringList& gpus);

  /// Changes the facts in one step, even while another thread asks for them.
  void change(const QStringList& gpus) const;

  /// No two machines have a UUID in common.
  std::string uuid(int64_t index) const;

  /// Has "nvml" for each start of NVML, and "cuda" for each process that loaded the driver.
  QStringList log() const;

 private:
  Scratch folder_;
  int serial_;
};

}  // namespace batchscope::test

#define VERIFY_CONTAINS(text, part)                                  \
  do {                                                               \
    const QString& searchedText = (text);                            \
    QVERIFY2(searchedText.contains(part), qPrintable(searchedText)); \
  } while (false)
