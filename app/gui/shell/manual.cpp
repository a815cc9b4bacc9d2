#include "app/gui/shell/manual.h"

#include <QDesktopServices>
#include <QDialog>
#include <QFile>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include "widgets/common/theme.h"

namespace batchscope::gui {
namespace {

constexpr const char* manualFolder = "qrc:/manual/docs/";
constexpr int textWidth = 860;

/// Returns the name by which a link leads to a heading, as on GitHub.
QString anchorOf(const QString& heading) {
  static const QRegularExpression dropped("[^\\w -]");
  return heading.toLower().remove(dropped).replace(' ', '-');
}

bool isCode(const QTextBlock& block) {
  return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

/// Two listings that follow each other are told apart by their languages.
bool isOfSameListing(const QTextBlock& line, const QTextBlock& other) {
  return isCode(other) && other.blockFormat().property(QTextFormat::BlockCodeLanguage) ==
                              line.blockFormat().property(QTextFormat::BlockCodeLanguage);
}

void styleBlock(QTextCursor cursor) {
  constexpr int gap = 10;
  const QTextBlock block = cursor.block();
  QTextBlockFormat format = block.blockFormat();
  if (isCode(block)) {
    // Each line of code is a block of its own.
    format.setBackground(widgets::theme().window);
    format.setNonBreakableLines(false);
    format.setTopMargin(isOfSameListing(block, block.previous()) ? 0 : gap);
    format.setBottomMargin(isOfSameListing(block, block.next()) ? 0 : gap);
  } else if (cursor.currentTable() == nullptr) {
    const bool hasPicture = block.text().contains(QChar::ObjectReplacementCharacter);
    const int margin = block.textList() != nullptr ? gap / 3 : gap;
    format.setLineHeight(hasPicture ? 100 : 120, QTextBlockFormat::ProportionalHeight);
    format.setTopMargin(format.headingLevel() > 1 ? 2 * gap : margin);
    format.setBottomMargin(margin);
  }
  cursor.setBlockFormat(format);
}

void styleTable(QTextTable& table) {
  QTextTableFormat format = table.format();
  format.setBorder(1);
  format.setBorderCollapse(true);
  format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
  format.setCellSpacing(0);
  format.setBorderBrush(widgets::theme().border);
  format.setCellPadding(5);
  table.setFormat(format);
}

class ManualBrowser : public QTextBrowser {
 public:
  ManualBrowser() {
    setAccessibleName(tr("Manual"));
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
      const QUrl target = source().resolved(link);
      if (target.scheme() != "qrc") {
        QDesktopServices::openUrl(target);
      } else if (QFile::exists(':' + target.path())) {
        setSource(target, QTextDocument::MarkdownResource);
      }
    });
    connect(this, &QTextBrowser::sourceChanged, this, &ManualBrowser::finishPage);
  }

  /// Pictures are wider than the text, and Qt would not shrink them.
  QVariant loadResource(int type, const QUrl& name) override {
    QVariant loaded = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) {
      return loaded;
    }
    const QImage image = QImage::fromData(loaded.toByteArray());
    const int width = std::min(image.width(), qRound(textWidth * devicePixelRatioF()));
    QImage scaled = image.scaledToWidth(width, Qt::SmoothTransformation);
    scaled.setDevicePixelRatio(devicePixelRatioF());
    return scaled;
  }

 private:
  /// Qt's reader of Markdown sets the text tightly, and gives headings no anchors.
  void finishPage(const QUrl& page) {
    QTextCursor edit(document());
    edit.beginEditBlock();
    document()->setDocumentMargin(24);
    QTextBlock wanted;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
      styleBlock(QTextCursor(block));
      if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == page.fragment()) {
        wanted = block;
      }
    }
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
      if (auto* table = qobject_cast<QTextTable*>(frame)) {
        styleTable(*table);
      }
    }
    edit.endEditBlock();
    if (wanted.isValid()) {
      // Scrolling up to the heading from the end leaves it at the top of the view.
      moveCursor(QTextCursor::End);
      setTextCursor(QTextCursor(wanted));
    }
  }
};

QTextBrowser* makeManual(QWidget& owner) {
  auto* browser = new ManualBrowser;
  browser->setObjectName("manual");
  auto* back = new QPushButton(QObject::tr("&Back"));
  auto* contents = new QPushButton(QObject::tr("&Contents"));
  auto* search = new QLineEdit;
  back->setAutoDefault(false);
  contents->setAutoDefault(false);
  search->setPlaceholderText(QObject::tr("Find on this page"));
  search->setAccessibleName(search->placeholderText());
  back->setEnabled(false);
  QObject::connect(browser, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
  QObject::connect(back, &QPushButton::clicked, browser, &QTextBrowser::backward);
  QObject::connect(contents, &QPushButton::clicked, browser, [&owner] { showManual(owner); });
  QObject::connect(search, &QLineEdit::returnPressed, browser, [browser, search] {
    if (!browser->find(search->text())) {
      browser->moveCursor(QTextCursor::Start);
      browser->find(search->text());
    }
  });

  auto* bar = new QHBoxLayout;
  bar->setContentsMargins(10, 8, 10, 2);
  bar->addWidget(back);
  bar->addWidget(contents);
  bar->addStretch();
  bar->addWidget(search);
  auto* dialog = new QDialog(&owner);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QObject::tr("Manual"));
  auto* layout = new QVBoxLayout(dialog);
  layout->setContentsMargins({});
  layout->addLayout(bar);
  layout->addWidget(browser);
  dialog->resize(textWidth + 80, owner.height() * 9 / 10);
  browser->setFocus();
  return browser;
}

}  // namespace

void showManual(QWidget& owner, const QString& page) {
  auto* browser = owner.findChild<QTextBrowser*>("manual");
  browser = browser != nullptr ? browser : makeManual(owner);
  browser->window()->show();
  browser->window()->raise();
  browser->setSource(QUrl(manualFolder + page), QTextDocument::MarkdownResource);
}

}  // namespace batchscope::gui
