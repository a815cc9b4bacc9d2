#include "tests/support/suite.h"

#include <map>

#include <QFileInfo>

namespace batchscope::test {
namespace {

using MakeSuite = std::unique_ptr<QObject> (*)();

std::map<QString, MakeSuite>& suites() {
  static std::map<QString, MakeSuite> all;
  return all;
}

}  // namespace

bool addSuite(MakeSuite make, const char* file) noexcept {
  return suites().emplace(QFileInfo(file).baseName().remove("_test"), make).second;
}

int runSuites(int argc, char** argv) {
  if (qEnvironmentVariableIsEmpty("RC_PARAMS")) {
    qputenv("RC_PARAMS", "seed=1 max_success=200");
  }
  QStringList arguments(argv, argv + argc);
  if (arguments.size() > 1) {
    const auto suite = suites().find(arguments.takeAt(1));
    if (suite == suites().end()) {
      qCritical("There is no suite named %s.", argv[1]);
      return 2;
    }
    return QTest::qExec(suite->second().get(), arguments);
  }

  int failures = 0;
  for (const auto& [name, make] : suites()) {
    failures += QTest::qExec(make().get(), arguments);
  }
  return failures == 0 ? 0 : 1;
}

std::string errorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace batchscope::test
