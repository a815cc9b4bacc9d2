#include "tests/support/builders.h"
#include "tests/support/checking.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

Dump wrapped(const QString& form) {
  return readFile(dataFile("wrappers.pt")).select(form.toStdString());
}

/// Returns a pickle of an object of an unknown class, whose state is these opcodes' value.
std::string objectWithState(const std::string& state) {
  return "\x80\x02"
         "cm\nThing\n)\x81" +
         state + "b.";
}

std::string pickledText(const std::string& text) {
  return "U" + std::string(1, static_cast<char>(text.size())) + text;
}

class WrappedTensorsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void eachFormReadsAsThePlainBatch_data() {
    QTest::addColumn<QString>("form");
    for (const char* form :
         {"dtensor", "sharded", "collective", "slots", "frozen", "named", "consolidated"}) {
      QTest::newRow(form) << form;
    }
  }

  void eachFormReadsAsThePlainBatch() {
    QFETCH(const QString, form);
    const BatchReport report = reportOn(wrapped(form));
    QCOMPARE(report.findings.size(), 1);
    QCOMPARE(report.findings[0].rule->id, "packing.padding-supervised");
    QCOMPARE(report.findings[0].row, 1);
    QCOMPARE(packingOf(report).tokens, 9);
  }

  void nestedTensorsAreRows() {
    for (const char* form : {"nested", "jagged", "consolidated_jagged"}) {
      const BatchReport report = reportOn(wrapped(form));
      QCOMPARE(outlineOf(report.findings), "");
      QCOMPARE(packingOf(report).sequences, 2);
      QCOMPARE(packingOf(report).tokens, 9);
    }
  }

  void aConsolidatedBufferGivesEveryLeafItsOwnType() {
    const Dump dump = wrapped("consolidated");
    QCOMPARE(intsOf(tensorIn(dump, "flag")), (Ints{1, 0}));
    QCOMPARE(tensorIn(dump, "sub.x").typeText(), "bfloat16 [2, 3]");
    QCOMPARE(doublesOf(tensorIn(dump, "sub.x")), std::vector<double>(6, 1));
    QVERIFY(outlineOf(dump).contains("txt = hi"));
  }

  void whatHasNoValuesIsRefusedOrAnError() {
    VERIFY_REFUSED(reportOn(wrapped("meta")), "input_ids", "meta device");
    VERIFY_REFUSED(reportOn(wrapped("partial")), "input_ids", "summand");
    QCOMPARE(findingsIn(wrapped("sparse")), "E unusable labels");
  }

  void aTupleOfNumbersInAnUnknownObjectIsNeverTheIds() {
    const Scratch scratch;
    const std::string shape = "K\x02K\x0c\x86";
    const Dump named =
        readContent(scratch, objectWithState("}" + pickledText("input_ids") + shape + "s"));
    VERIFY_REFUSED(reportOn(named), "input_ids", "only a shape");
    QCOMPARE(packingOf(reportOn(named, "--map input_ids=input_ids")).tokens, 2);

    // A shape and its strides would pass for an (x, y) pair.
    const Dump positional = readContent(scratch, objectWithState(shape + "K\x0cK\x01\x86\x86"));
    VERIFY_REFUSED(reportOn(positional), "nothing to check");

    const Dump listed = readContent(scratch, objectWithState("}" + pickledText("input_ids") +
                                                             "](K\x05K\x06K\x07"
                                                             "es"));
    QCOMPARE(packingOf(reportOn(listed)).tokens, 3);
  }

  void aFileThatWasSavedToAgainIsAListOfWhatWasSaved() {
    const Scratch scratch;
    for (const char* name : {"batch.pt", "batch_legacy.pt", "batch.pkl", "batch.npz"}) {
      const std::string once = contentOf(dataFile(name));
      const Dump dump = readContent(scratch, fmt::format("{0}{0}{0}", once));
      QCOMPARE(intsOf(tensorIn(dump, "2.input_ids")), (Ints{5, 6, 7, 0, 8, 9, 0, 0}));
      QCOMPARE(dump.tensors().size(), 6);
      VERIFY_REFUSED(readContent(scratch, once + once.substr(0, once.size() / 2)), "in.bin");
    }
    const std::string array =
        npyFile("{'descr': '<i8', 'fortran_order': False, 'shape': (2,)}", bytesOf(Ints{3, 4}));
    QCOMPARE(outlineOf(readContent(scratch, array + array)), "0: int64 [2]; 1: int64 [2]");
    const Dump unlike =
        readContent(scratch, contentOf(dataFile("batch.pt")) + contentOf(dataFile("no_crc.pt")));
    QCOMPARE(tensorIn(unlike, "1.labels").typeText(), "int64 [2, 6]");
  }

  void aTorchTensorWithAWrongChecksumIsRefused() {
    const Scratch scratch;
    std::string file = contentOf(dataFile("batch.pt"));
    file.at(file.find(bytesOf(Ints{5, 6, 7, 0}))) = 0;
    const Dump dump = readContent(scratch, file);
    VERIFY_REFUSED(intsOf(tensorIn(dump, "input_ids")), "CRC");
    QCOMPARE(intsOf(tensorIn(dump, "attention_mask")).size(), 8);
    QCOMPARE(intsOf(tensorIn(readFile(dataFile("no_crc.pt")), "labels")).front(), 5);
  }
};

BATCHSCOPE_SUITE(WrappedTensorsTest);

}  // namespace
}  // namespace batchscope::test

#include "wrapped_tensors_test.moc"
