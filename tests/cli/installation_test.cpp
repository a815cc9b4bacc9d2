#include "tests/cli/command_suite.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class InstallationTest : public CommandSuite {
  Q_OBJECT

  /// What bash would offer for the last of `words`.
  QString completionsOf(const QStringList& words) const {
    scratch().write(
        "complete.sh",
        QString("source prefix/share/bash-completion/completions/batchscope-cli\n"
                "COMP_WORDS=(batchscope-cli %1) COMP_CWORD=%2\n"
                "_batchscope_cli batchscope-cli \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                "echo \"${COMPREPLY[*]}\"")
            .arg(words.join(' '))
            .arg(words.size())
            .toStdString());
    return run("bash complete.sh").out.trimmed();
  }

 private Q_SLOTS:

  void initTestCase() {
    for (const QString component : {"cli", "library"}) {
      const ProgramResult result =
          run("cmake --install \"" BATCHSCOPE_BUILD_DIR "\" --prefix \"$PWD/prefix\" --component " +
              component);
      QVERIFY2(result.exitCode == 0, qPrintable(result.err));
    }
  }

  void anOutsideProjectFindsTheLibraryAndPacksABatch() {
    const QString sanitizers = std::string_view(BATCHSCOPE_SANITIZE).empty()
                                   ? ""
                                   : "-DCMAKE_EXE_LINKER_FLAGS=-fsanitize=" BATCHSCOPE_SANITIZE;
    const ProgramResult result =
        run("cmake -S \"" BATCHSCOPE_SOURCE_DIR
            "/tests/consumer\" -B consumer -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" " +
            sanitizers +
            " >&2 && "
            "cmake --build consumer >&2 && consumer/pack_a_batch");
    QVERIFY2(result.exitCode == 0, qPrintable(result.err));
    QCOMPARE(result.out, "cu_seqlens 0 3 5\n");
  }

  void bashCompletesCommandsFlagsAndValues() {
    QCOMPARE(completionsOf({"p"}), "pack plan positions pictures");
    QCOMPARE(completionsOf({"pack", "--cp"}), "--cp --cp-rank");
    QCOMPARE(completionsOf({"check", "batch.pt", "--device", "c"}), "cpu cuda");
    QCOMPARE(completionsOf({"rules", "packing.label-le"}), "packing.label-leak");
    QCOMPARE(completionsOf({"check", "bat"}), "");
  }

  void eachCommandHasAManualPage() {
    const std::string page =
        contentOf(scratch().path("prefix/share/man/man1/batchscope-cli-pack.1"));
    QVERIFY(page.find("\\-\\-cp\\-rank N") != std::string::npos);
  }

  void theGeneratedDocsAreCurrent() {
    for (const std::string page : {"/docs/rules.md", "/docs/flags.md"}) {
      QVERIFY2(contentOf(BATCHSCOPE_SOURCE_DIR + page) ==
                   contentOf(BATCHSCOPE_BUILD_DIR "/reference" + page),
               "Run cmake --build build --target docs");
    }
  }

  void anIncludeAgainstTheLayersFailsTheBuild() {
    scratch().write("tree/engine/a.cpp", "#include <QString>\n#include \"kernels/b.h\"\n");
    scratch().write("tree/widgets/c.h", "#include <QString>\n#include \"app/gui/d.h\"\n");
    const ProgramResult result =
        run("cmake -DROOT=\"$PWD/tree\" -P \"" BATCHSCOPE_SOURCE_DIR "/cmake/Layers.cmake\"");
    QCOMPARE(result.exitCode, 1);
    QCOMPARE(result.err.count("must not include"), 2);
    QVERIFY(result.err.contains("engine/a.cpp must not include QString"));
    QVERIFY(result.err.contains("widgets/c.h must not include app/gui/d.h"));
  }

  void anIncludeAgainstTheOrderOfTheEngineFailsTheBuild() {
    scratch().write("order/engine/tokenizer/a.cpp",
                    "#include \"engine/positions/model.h\"\n#include \"engine/formats/tree.h\"\n");
    scratch().write("order/engine/plan/rules/b.h",
                    "#include \"engine/packing/pack.h\"\n#include \"engine/packing/packing.h\"\n"
                    "#include \"engine/plan/plan.h\"\n#include \"engine/session/open.h\"\n");
    const ProgramResult result =
        run("cmake -DROOT=\"$PWD/order\" -P \"" BATCHSCOPE_SOURCE_DIR "/cmake/Layers.cmake\"");
    QCOMPARE(result.exitCode, 1);
    QCOMPARE(result.err.count("must not include"), 3);
    for (const char* header : {"positions/model.h", "packing/pack.h", "session/open.h"}) {
      QVERIFY2(result.err.contains(header), header);
    }
  }
};

BATCHSCOPE_SUITE(InstallationTest);

}  // namespace
}  // namespace batchscope::test

#include "installation_test.moc"
