#include <QDirIterator>
#include <QPushButton>
#include <QScrollBar>
#include <QTabBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolButton>

#include "app/gui/shell/welcome_page.h"
#include "tests/gui/driver.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

QString textOfManualPage(const QString& path) {
  QFile file(path);
  return file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

bool hasHeading(const QString& page, const QString& anchor) {
  static const QRegularExpression dropped("[^\\w -]");
  return std::ranges::any_of(page.split('\n'), [&anchor](const QString& line) {
    return line.startsWith('#') &&
           line.toLower().remove(dropped).trimmed().replace(' ', '-') == anchor;
  });
}

class StartPageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void itFitsALaptopsScreen() {
    Driver driver;
    // A desktop's panel and the title bar take the rest of 768 lines.
    driver.window().resize(1366, 700);
    auto& page = driver.child<gui::WelcomePage>();
    page.setRecentFiles(QStringList(5, QString(200, 'x')));
    driver.settle();
    QCOMPARE(page.verticalScrollBar()->maximum(), 0);
    QCOMPARE(page.horizontalScrollBar()->maximum(), 0);
  }

  void eachKindOfUserHasAGuide() {
    Driver driver;
    QSet<QString> titles;
    for (QToolButton* button : driver.child<gui::WelcomePage>().findChildren<QToolButton*>()) {
      if (button->text() == "Guide") {
        button->click();
        titles << driver.child<QTextBrowser>("manual").toPlainText().section('\n', 0, 0);
      }
    }
    titles.remove({});
    QCOMPARE(titles.size(), 4);
  }

  void helpOpensTheManualAndALinkLeadsToItsHeading() {
    Driver driver;
    driver.choose("Manual");
    auto& manual = driver.child<QTextBrowser>("manual");
    VERIFY_HAS(manual.toPlainText(), "The first ten minutes");
    Q_EMIT manual.anchorClicked(QUrl("checking.md#the-task"));
    QCOMPARE(manual.textCursor().block().text(), "The task");
    manual.backward();
    VERIFY_HAS(manual.toPlainText(), "The first ten minutes");
  }

  void noLinkOfTheManualIsBroken() {
    static const QRegularExpression link(R"(\]\(([\w/.-]*)(?:#([\w-]+))?\))");
    int links = 0;
    for (QDirIterator pages(":/manual/docs", {"*.md"}); pages.hasNext();) {
      const QString path = pages.next();
      for (const QRegularExpressionMatch& match : link.globalMatch(textOfManualPage(path))) {
        const QString target =
            match.captured(1).isEmpty() ? path : ":/manual/docs/" + match.captured(1);
        const QString anchor = match.captured(2);
        QVERIFY2(QFile::exists(target) &&
                     (anchor.isEmpty() || hasHeading(textOfManualPage(target), anchor)),
                 qPrintable(path + ' ' + match.captured()));
        ++links;
      }
    }
    QVERIFY(links > 100);
  }

  void tabsThatDoNotApplyAreFaint() {
    Driver driver;
    const auto faintTabs = [&driver] {
      const QTabBar& bar = *driver.window().workspaces().tabBar();
      QStringList titles;
      for (int index = 0; index < bar.count(); ++index) {
        if (bar.isTabVisible(index) && bar.tabTextColor(index).isValid()) {
          titles << bar.tabText(index);
        }
      }
      return titles;
    };
    driver.openSample("chat");
    QCOMPARE(faintTabs(), (QStringList{"Positions", "BEV"}));
    driver.openSample("street");
    QCOMPARE(faintTabs(), (QStringList{"Packing", "Positions", "Plan"}));
  }
};

BATCHSCOPE_SUITE(StartPageTest);

}  // namespace
}  // namespace batchscope::test

#include "start_page_test.moc"
