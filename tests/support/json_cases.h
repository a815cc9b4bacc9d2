#pragma once

#include <QTest>

#include "tests/support/checking.h"

namespace batchscope::test {

/// A suite whose rows are a JSON batch, flags, and what a check of it is expected to say.
class JsonCases : public QObject {
 protected:
  static void addColumns() {
    QTest::addColumn<QString>("json");
    QTest::addColumn<QString>("flagWords");
    QTest::addColumn<QString>("expected");
  }

  static void addRow(const char* name, const std::string& json, const char* flagWords,
                     const char* expected) {
    QTest::newRow(name) << QString::fromStdString(json) << flagWords << expected;
  }

  /// Compares what `describe` says of the present row's report with what the row expects.
  static void compareRow(QString (*describe)(const BatchReport&)) {
    QFETCH(const QString, json);
    QFETCH(const QString, flagWords);
    QFETCH(const QString, expected);
    QCOMPARE(describe(reportOn(json.toStdString(), flagWords.toStdString())), expected);
  }

  static void compareFindings() {
    compareRow([](const BatchReport& report) { return outlineOf(report.findings); });
  }
};

}  // namespace batchscope::test
