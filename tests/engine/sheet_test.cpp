#include "engine/formats/text/sheet.h"

#include <cmath>

#include <fmt/ranges.h>

#include "engine/formats/text/sheet_numbers.h"
#include "engine/formats/text/text_encoding.h"
#include "tests/support/devices.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using SheetCells = std::vector<std::string>;

formats::Sheet timingSheet(std::string bytes) {
  return {formats::decodeText(std::move(bytes)),
          [](std::string_view name) { return name == "time"; }, strictContext().progress};
}

/// "8,64;64 -> 12.5 | damaged": the shapes and the time of each row.
QString timingsIn(std::string bytes) {
  const formats::Sheet sheet = timingSheet(std::move(bytes));
  const size_t shapes = sheet.columnNamed("Shapes").value_or(SIZE_MAX);
  const size_t time = sheet.columnNamed("Time").value_or(SIZE_MAX);
  const formats::SheetNumbers numbers(sheet, {time});
  SheetCells rows;
  for (int64_t row = 0; row < sheet.rowCount(); ++row) {
    rows.push_back(sheet.damageOf(row)
                       ? "damaged"
                       : fmt::format("{} -> {}", sheet.cell(row, shapes),
                                     numbers.parse(sheet.cell(row, time)).value_or(NAN)));
  }
  return QString::fromStdString(fmt::format("{}", fmt::join(rows, " | ")));
}

std::string asciiAsUtf16(std::string_view text, bool isBigEndian) {
  std::string bytes = isBigEndian ? "\xfe\xff" : "\xff\xfe";
  for (const char letter : text) {
    bytes += isBigEndian ? std::string{'\0', letter} : std::string{letter, '\0'};
  }
  return bytes;
}

std::string csvLineOf(const SheetCells& cells) {
  std::string line;
  formats::appendCsvLine(line, cells);
  return line;
}

class SheetTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void aSavedTableReadsAsTheCleanOne() {
    const std::string clean = "Shapes,Time\n\"8,64;64\",12.5\n16,1200\n";
    const std::string tabbed = "Shapes\tTime\r\n8,64;64\t12,5\r\n16\t1200\r\n";
    for (const std::string& saved : SheetCells{
             clean,
             tabbed,
             "\xef\xbb\xbf" + clean,
             asciiAsUtf16(tabbed, false),
             asciiAsUtf16(clean, true),
             "Run of 3 May, on device 0\n\nBy: me,\n" + clean,
             "Shapes,Time\r\"8,64;64\",12.5\r16,1200",
             "Shapes;Time\n\"8,64;64\";12.5\n16;1200\n",
             "Shapes;Time\n\"8,64;64\";12,5\n16;1200\n",
             "Shapes;Time\n\"8,64;64\";1,25E+01\n16;1.200,00\n",
             "Shapes;Time\n\"8,64;64\";12.5\n16;1,200\n",
             "sep=;\nShapes;Time\n\"8,64;64\";12,5\n16;1200\n",
             "\"SEP=|\"\r\nShapes|Time\n8,64;64|12.5\n16|1200\n",
             "Time;\nTimes, in us;\n;\nShapes;Time\n\"8,64;64\";12,5\n16;1200\n",
             "TIME,shapes\n12.5,\"8,64;64\"\n1200,16\n",
             "Shapes,Time,,\n,,,\n\"8,64;64\",12.5,,\n\n  \n16,1200,,\n,\n",
             " Shapes , Time \n \"8,64;64\" , 12.5\n16,\u00a01200\u00a0\n",
             "\"Shapes\",\"Time\"\n\"8,64;64\",\"12.5\"\n\"16\",\"+1.2e3\"\n",
             "Note,Shapes,Time\n\"two\n\"\"lines\"\"\",\"8,64;64\",12.5\n,16,1200\n",
         }) {
      QCOMPARE(timingsIn(saved), "8,64;64 -> 12.5 | 16 -> 1200");
    }
  }

  void commasThatMayPartThousandsAreRefused() {
    VERIFY_REFUSED(timingsIn("Shapes;Time\n8;950\n16;1,250\n32;2,500\n"), "1,250", "line 3",
                   "column Time");
    VERIFY_REFUSED(timingsIn("Shapes\tTime\n8,64\t1,250\n"), "column Time");
  }

  void oneCellMaySettleWhatCommasMean() {
    QCOMPARE(timingsIn("Shapes;Time\n8;1,250\n16;2,5\n"), "8 -> 1.25 | 16 -> 2.5");
    QCOMPARE(timingsIn("Shapes;Time\n8;1,250\n16;2.5\n"), "8 -> 1250 | 16 -> 2.5");
  }

  void noBreakSpacesAndApostrophesPartThousands() {
    QCOMPARE(timingsIn("Shapes;Time\n8;1\u00a0250,500\n16;2\u202f500\n32;0,5\n"),
             "8 -> 1250.5 | 16 -> 2500 | 32 -> 0.5");
    QCOMPARE(timingsIn("Shapes;Time\n8;1'250.5\n16;8 128\n32;12\u00a050\n"),
             "8 -> 1250.5 | 16 -> nan | 32 -> nan");
  }

  void aCommaInAFileOfCommasIsNoDecimalMark() {
    QCOMPARE(timingsIn("Shapes,Time\n8,\"1,25\"\n16,2,5\n"), "8 -> nan | damaged");
    QCOMPARE(timingsIn("Shapes,Time\n8,\"1,250\"\n16,950\n"), "8 -> 1250 | 16 -> 950");
    QCOMPARE(timingsIn("Shapes,Time\n8,\"1,250\"\n16,\"2,5\"\n"), "8 -> nan | 16 -> nan");
  }

  void onlyDecimalsAreNumbers() {
    for (const char* text : {"-1.5", "-15e-1", "-.15E+1", "-01.50"}) {
      QCOMPARE(formats::parseDecimal(text).value_or(0), -1.5);
    }
    for (const char* text : {"", "nan", "inf", "-inf", "1e999", "0x10", "+-1", "1 us", "1_000"}) {
      QVERIFY2(!formats::parseDecimal(text), text);
    }
  }

  void aCutOffQuoteDamagesItsOwnRowAlone() {
    QCOMPARE(timingsIn("Shapes,Time\n\"8,6\n\"16,64\",2\n32,3\n"),
             "damaged | 16,64 -> 2 | 32 -> 3");
    QCOMPARE(timingsIn("Shapes,Time\n8,\"1\n16,2\n"), "damaged | 16 -> 2");
    QCOMPARE(timingsIn("Shapes,Time\n8,1\n\"\"\"16,6"), "8 -> 1 | damaged");
  }

  void rowsKnowTheirLinesAndTheirDamage() {
    const formats::Sheet sheet =
        timingSheet("Title\r\nNote,Time\r\n\"a\r\nb\",1\r\n\r\nc,2,3\r\nd");
    QCOMPARE(sheet.rowCount(), 3);
    QCOMPARE((std::vector{sheet.lineOf(0), sheet.lineOf(1), sheet.lineOf(2)}),
             (std::vector<int64_t>{3, 6, 7}));
    QCOMPARE(sheet.damageOf(1).value_or(""), "it has 3 cells, and the header has 2");
    QVERIFY(sheet.cell(2, 1).empty());
  }

  void withoutAKnownColumnTheFirstLineIsTheHeader() {
    QCOMPARE(timingSheet("a;b\n1;2\n").columns(), (SheetCells{"a", "b"}));
    QCOMPARE(timingSheet("a\n1\n").columns(), SheetCells{"a"});
    QCOMPARE(timingSheet("").rowCount(), 0);
  }

  void theVeryNameOfAColumnWinsOverAnotherCase() {
    const formats::Sheet sheet = timingSheet("M,m,time\n");
    QCOMPARE(sheet.columnNamed("m").value_or(9), 1U);
    QCOMPARE(sheet.columnNamed("Time").value_or(9), 2U);
    QVERIFY(!sheet.columnNamed("n"));
  }

  void aWrittenLineHoldsNoFormula() {
    QCOMPARE(csvLineOf({"=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "a;=1"}),
             "'=1+1,'+A1,'-A1,'@SUM(A1),\"'\t=1\",\"a;=1\"\n");
    QCOMPARE(csvLineOf({"-1.5", "+2e3", "", "a=b", "8,\"64\""}),
             "-1.5,+2e3,,a=b,\"8,\"\"64\"\"\"\n");
  }

  void aWrittenLineReadsBack() {
    QVERIFY(rc::check([] {
      SheetCells cells(3, "a");
      for (std::string& cell : cells) {
        for (int64_t length = anyBetween(0, 4); length > 0; --length) {
          cell += anyOf<std::string>({",", ";", "\t", "\"", "\n", "\r\n", " ", "=", "µ"});
        }
        cell += 'z';
      }
      const formats::Sheet sheet = timingSheet("a,b,time\n" + csvLineOf(cells) + csvLineOf(cells));
      RC_ASSERT(sheet.rowCount() == 2);
      for (size_t column = 0; column < cells.size(); ++column) {
        RC_ASSERT(std::string(sheet.cell(1, column)) == cells[column]);
      }
    }));
  }

  void quotesThatNeverCloseAreReadOnce() {
    constexpr int64_t rows = 100'000;
    std::string text = "Shapes,Time\n";
    for (int64_t row = 0; row < rows; ++row) {
      text += "a\",\"b\n";
    }
    const formats::Sheet sheet = timingSheet(text);
    QCOMPARE(sheet.rowCount(), rows);
    QVERIFY(sheet.damageOf(rows - 1).has_value());
    QCOMPARE(timingsIn("Shapes,Time\n\"8\n\"1\n6\",2\n"), "damaged | 1\n6 -> 2");
  }

  void moreColumnsThanASpreadsheetHasAreRefused() {
    QCOMPARE(timingSheet("a,time" + std::string(16382, ',')).columns().size(), 16384U);
    VERIFY_REFUSED(timingSheet("a,time" + std::string(16383, ',')), "16,385 columns", "16,384");
  }
};

BATCHSCOPE_SUITE(SheetTest);

}  // namespace
}  // namespace batchscope::test

#include "sheet_test.moc"
