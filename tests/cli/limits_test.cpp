#include <filesystem>

#include <fmt/format.h>

#include "engine/formats/output_file.h"
#include "tests/cli/command_suite.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

using namespace std::string_literals;
using formats::littleEndianBytes;

constexpr bool isSanitized = !std::string_view(BATCHSCOPE_SANITIZE).empty();

std::string timesOver(std::string_view text, int64_t count) {
  std::string all;
  for (int64_t done = 0; done < count; ++done) {
    all += text;
  }
  return all;
}

std::string npyOfShape(std::string_view shape, std::string_view data = {}) {
  return npyFile(fmt::format("{{'descr': '<i8', 'fortran_order': False, 'shape': ({}), }}", shape),
                 data, 2);
}

/// Each level holds the one below it ten times.
std::string multiplyingYaml(std::string_view leaf) {
  std::string yaml = fmt::format("l0: &l0 {}\n", leaf);
  for (int level = 1; level <= 12; ++level) {
    yaml +=
        fmt::format("l{0}: &l{0} [{1}]\n", level, timesOver(fmt::format("*l{},", level - 1), 10));
  }
  return yaml;
}

std::string mergingYaml() {
  std::string yaml = "wide: &wide {";
  for (int key = 0; key < 3000; ++key) {
    yaml += fmt::format("k{}: x, ", key);
  }
  return yaml + "}\nall: {<<: [" + timesOver("*wide, ", 3000) + "]}\n";
}

/// `setUp` leaves a callable and its arguments on the stack.
std::string pickleThatCallsAgain(const std::string& setUp) {
  return "\x80\x02" + setUp + "q\x01" + "0q\x00"s + timesOver("h\x00h\x01R"s, 100'000) + ".";
}

/// A member that claims 20 GB, with enough stored bytes for deflate to hold that.
std::string zipThatInflatesHugely(const std::string& name, const std::string& start) {
  constexpr int64_t size = 20'000'000'000;
  constexpr uint32_t packedSize = 20'000'000;
  const auto length = static_cast<uint16_t>(start.size());
  std::string data = littleEndianBytes(uint8_t{0}, length, static_cast<uint16_t>(~length)) + start;
  data.resize(packedSize);
  const auto nameSize = static_cast<uint16_t>(name.size());
  const std::string member =
      "PK\3\4" + std::string(22, '\0') + littleEndianBytes(nameSize, uint16_t{0}) + name + data;
  const std::string directory =
      "PK\1\2" + std::string(6, '\0') +
      littleEndianBytes(uint16_t{8}, uint64_t{0}, packedSize, UINT32_MAX, nameSize, uint16_t{12}) +
      std::string(14, '\0') + name + littleEndianBytes(uint16_t{1}, uint16_t{8}, size);
  return member + directory + "PK\5\6" + std::string(8, '\0') +
         littleEndianBytes(static_cast<uint32_t>(directory.size()),
                           static_cast<uint32_t>(member.size()), uint16_t{0});
}

std::string zipOfOverlappingMembers() {
  const std::string zip = zipFile({{"a.npy", npyOfShape("1000,", std::string(8000, '\0'))}});
  const size_t directory = zip.find("PK\1\2");
  const size_t end = zip.find("PK\5\6");
  return zip.substr(0, directory) + timesOver(zip.substr(directory, end - directory), 1000) +
         zip.substr(end, 12) + littleEndianBytes(static_cast<uint32_t>(1000 * (end - directory))) +
         zip.substr(end + 16);
}

std::string multiplyingTokenizer() {
  const std::string step = R"({"type": "Replace", "pattern": {"String": "a"}, "content": "aa"})";
  return R"({"model": {"vocab": {"a": 0}}, "decoder": {"type": "Sequence", "decoders": [)" +
         timesOver(step + ",", 50) + step + "]}}";
}

struct Excess {
  const char* name;
  std::string (*make)();
  const char* cause;
  const char* command = "check input";
};

const auto& excesses() {
  static const auto all = std::to_array<Excess>({
      {"npz that inflates",
       [] {
         return zipThatInflatesHugely("input_ids.npy",
                                      npyOfShape("2, 1200000000", std::string(4000, 0)));
       },
       "--max-bytes", "convert input -o out.npz"},
      {"torch file that inflates", [] { return zipThatInflatesHugely("a/data.pkl", "\x80\x02"); },
       "--max-bytes"},
      {"zip that overlaps", zipOfOverlappingMembers, "overlap"},
      {"YAML aliases to text", [] { return multiplyingYaml("text"); }, "1000000 names"},
      {"YAML aliases to numbers", [] { return multiplyingYaml("[1, 2]"); }, "--max-bytes"},
      {"YAML merges", mergingYaml, "1000000 names"},
      {"pickle references", [] { return "\x80\x02N" + timesOver("2\x86", 60) + "."; },
       "1000000 names"},
      {"pickle arguments",
       [] { return pickleThatCallsAgain("cm\nC\n(" + timesOver("N", 100'000) + "t"); },
       "references multiply"},
      {"pickle text",
       [] {
         return pickleThatCallsAgain("c_codecs\nencode\nX" + littleEndianBytes(uint32_t{500'000}) +
                                     std::string(500'000, 'a') + "\x85");
       },
       "references multiply"},
      {"deep JSON", [] { return std::string(1'000'000, '['); }, "128 levels"},
      {"deep Python", [] { return timesOver("tensor(", 100'000); }, "128 levels"},
      {"deep YAML", [] { return timesOver("- ", 100'000) + "a"; }, "128 levels"},
      {"deep pickle", [] { return "\x80\x02N" + timesOver("\x85", 1'000'000) + "."; },
       "128 levels"},
      {"rank", [] { return npyOfShape(timesOver("1,", 33), bytesOf(Ints{0})); }, "limit is 32"},
      {"shape that overflows", [] { return npyOfShape("4294967296, 4294967296"); },
       "impossible shape"},
      {"npy header", [] { return npyOfShape(std::string(1 << 20, ' ')); }, "limit is 1048576"},
      {"safetensors header", [] { return littleEndianBytes(int64_t{100'000'001}) + "{}"; },
       "limit is 100000000"},
      {"byte-order marks", [] { return timesOver("\xef\xbb\xbf", 1'000'000); }, "white space"},
      {"tokenizer id", [] { return R"({"model": {"vocab": {"a": 4000000}}})"s; }, "3999999",
       "decode input --ids 0"},
      {"tokenizer steps", multiplyingTokenizer, "64 times", "decode input --ids 0"},
      {"settings file", [] { return "version: 1\n" + std::string(1 << 20, '#'); }, "too large",
       "rules --settings input"},
  });
  return all;
}

class LimitsTest : public CommandSuite {
  Q_OBJECT

  /// A sanitizer reserves terabytes of addresses, so it cannot start under the cap.
  ProgramResult cliInOneGibibyte(const QString& arguments) const {
    return run(QString(isSanitized ? "" : "ulimit -v 1048576; ") + "batchscope-cli " + arguments);
  }

 private Q_SLOTS:

  void initTestCase() { QCOMPARE(cli("sample speech -o speech.safetensors").exitCode, 0); }

  void inputPastALimitIsRefusedInLittleMemory_data() {
    QTest::addColumn<size_t>("index");
    for (size_t index = 0; index < excesses().size(); ++index) {
      QTest::newRow(excesses()[index].name) << index;
    }
  }

  void inputPastALimitIsRefusedInLittleMemory() {
    QFETCH(const size_t, index);
    const Excess& excess = excesses().at(index);
    scratch().write("input", excess.make());
    const ProgramResult result = cliInOneGibibyte(excess.command);
    QVERIFY2(result.err.contains(excess.cause), qPrintable(result.err));
    QCOMPARE(result.exitCode, 2);
    QCOMPARE(result.out, "");
  }

  void runningOutOfMemoryIsAMessage() {
    if (isSanitized) {
      QSKIP("A sanitizer cannot run under a cap.");
    }
    // The first is known not to fit. The second fits, but not with what is made of it.
    for (const int64_t tokens : {200'000'000, 120'000'000}) {
      const std::string header = npyOfShape(fmt::format("1, {}", tokens));
      std::filesystem::resize_file(scratch().write("input_ids.npy", header),
                                   header.size() + 8 * tokens);
      const ProgramResult result = cliInOneGibibyte("pack input_ids.npy -o packed.npz");
      QVERIFY2(result.err.contains("memory"), qPrintable(result.err));
      QCOMPARE(result.exitCode, 2);
    }
  }

  void runningOutOfDiskIsAMessageAndLosesNothing() {
    const std::string earlier = contentOf(dataFile("batch.npz"));
    scratch().write("kept.npz", earlier);
    const QStringList before = scratch().fileNames();
    const ProgramResult result =
        run("ulimit -f 8; batchscope-cli convert speech.safetensors -o kept.npz");
    QVERIFY2(result.err.contains("kept.npz: cannot be written"), qPrintable(result.err));
    QCOMPARE(result.exitCode, 2);
    QCOMPARE(contentOf(scratch().path("kept.npz")), earlier);
    QCOMPARE(scratch().fileNames(), before);

    const ProgramResult printing = cli("rules >/dev/full");
    QVERIFY2(printing.err.contains("No space left"), qPrintable(printing.err));
    QCOMPARE(printing.exitCode, 2);
  }

  void aClosedPipeIsQuiet() {
    // It prints more than a pipe holds.
    scratch().write("many.json", "[" + timesOver("null,", 50'000) + "null]");
    for (const QString parent : {"", "trap '' PIPE; "}) {
      const ProgramResult result = run(parent + "batchscope-cli info many.json | head -n1");
      QVERIFY(result.out.startsWith("many.json"));
      QCOMPARE(result.err, "");
    }
  }
};

BATCHSCOPE_SUITE(LimitsTest);

}  // namespace
}  // namespace batchscope::test

#include "limits_test.moc"
