#include <QApplication>
#include <QTemporaryDir>

#include "tests/support/suite.h"
#include "widgets/common/theme.h"

int main(int argc, char** argv) {
  const QTemporaryDir home;
  qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
  qputenv("XDG_RUNTIME_DIR", home.path().toUtf8());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  // The offscreen platform warns of each window hint that it has no use for.
  qputenv("QT_LOGGING_RULES", "default.warning=false");
  const QApplication application(argc, argv);
  batchscope::widgets::applyTheme(batchscope::widgets::ThemeChoice::Light);
  return batchscope::test::runSuites(argc, argv);
}
