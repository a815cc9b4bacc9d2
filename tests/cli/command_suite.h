#pragma once

#include <QObject>

#include "tests/support/builders.h"
#include "tests/support/program.h"

namespace batchscope::test {

/// A suite that runs the programs in a folder of its own.
class CommandSuite : public QObject {
 protected:
  const Scratch& scratch() const { return scratch_; }

  ProgramResult run(const QString& line) const { return runShell(scratch_.path(""), line); }

  ProgramResult cli(const QString& arguments) const { return run("batchscope-cli " + arguments); }

 private:
  Scratch scratch_;
};

}  // namespace batchscope::test

/// The program must end with that exit code, and say these words on either stream.
#define VERIFY_EXIT(result, code, words)                                          \
  do {                                                                            \
    const ProgramResult& ended = (result);                                        \
    const QString said = ended.out + ended.err;                                   \
    QVERIFY2(ended.exitCode == (code) && said.contains(words), qPrintable(said)); \
  } while (false)
