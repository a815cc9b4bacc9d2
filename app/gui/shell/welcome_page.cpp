#include "app/gui/shell/welcome_page.h"

#include <QApplication>
#include <QClipboard>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

#include "engine/positions/typed_layout.h"
#include "engine/samples/samples.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::gui {
namespace {

using widgets::mutedLabel;
using widgets::plainLabel;
using widgets::scaledFont;
using widgets::shown;

constexpr const char* dumpLine = R"(torch.save(batch, "batch.pt"))";

QPushButton* sampleCard(const samples::Sample& sample, const QFont& font) {
  QLabel* title = plainLabel(shown(sample.title));
  title->setFont(scaledFont(font, 1.05, QFont::DemiBold));
  QLabel* description = mutedLabel(shown(sample.description));
  description->setWordWrap(true);
  description->setAlignment(Qt::AlignTop);

  auto* card = new QPushButton;
  card->setObjectName("sample-" + shown(sample.name));
  card->setAccessibleName(title->text());
  card->setAccessibleDescription(description->text());
  card->setProperty("card", true);
  card->setCursor(Qt::PointingHandCursor);
  card->setMinimumHeight(QFontMetrics(font).height() * 11 / 2);
  auto* layout = new QVBoxLayout(card);
  layout->setContentsMargins(14, 12, 14, 8);
  layout->setSpacing(4);
  layout->addWidget(title);
  layout->addWidget(description, 1);
  return card;
}

}  // namespace

WelcomePage::WelcomePage(QWidget* parent)
    : QScrollArea(parent),
      recentHeading_(makeHeading(tr("Recent files"))),
      recent_(new QVBoxLayout) {
  auto* column = new QWidget;
  column->setMaximumWidth(54 * fontMetrics().height());
  auto* layout = new QVBoxLayout(column);
  layout->setSpacing(10);
  layout->addStretch(2);
  layout->addLayout(makeTitle());
  layout->addWidget(makeHeading(tr("Add one line to your training loop")));
  layout->addWidget(makeDumpLine());
  layout->addLayout(makeOpenRow());
  layout->addWidget(recentHeading_);
  layout->addLayout(recent_);
  layout->addWidget(makeHeading(tr("Or try a sample")));
  layout->addLayout(makeSamples());
  auto* typeLayout = new QPushButton(tr("Or type a prompt's layout, and see its 3D position ids"));
  typeLayout->setObjectName("type-layout");
  connect(typeLayout, &QPushButton::clicked, this, [this] {
    Q_EMIT openRequested(session::Locator::ofLayout(std::string(positions::exampleLayout)));
  });
  layout->addWidget(typeLayout, 0, Qt::AlignLeft);

  layout->addStretch(3);
  recent_->setSpacing(0);

  auto* page = new QWidget;
  auto* centred = new QHBoxLayout(page);
  centred->addStretch();
  centred->addWidget(column, 1);
  centred->addStretch();
  setWidget(page);
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
}

void WelcomePage::setRecentFiles(const QStringList& paths) {
  constexpr qsizetype mostShown = 5;
  while (const std::unique_ptr<QLayoutItem> item{recent_->takeAt(0)}) {
    item->widget()->hide();
    item->widget()->deleteLater();
  }
  recentHeading_->setVisible(!paths.isEmpty());
  for (const QString& path : paths.mid(0, mostShown)) {
    auto* button = new QToolButton;
    const QString text = fontMetrics().elidedText(shown(path.toStdString()), Qt::ElideMiddle,
                                                  40 * fontMetrics().height());
    button->setText(widgets::withoutMnemonic(text));
    button->setAutoRaise(true);
    connect(button, &QToolButton::clicked, this,
            [this, path] { Q_EMIT openRequested({path.toStdString()}); });
    recent_->addWidget(button);
  }
}

QLayout* WelcomePage::makeTitle() const {
  auto* icon = new QLabel;
  icon->setPixmap(QIcon(":/icons/batchscope.svg").pixmap(4 * fontMetrics().height()));
  QLabel* name = plainLabel("Batchscope");
  name->setFont(scaledFont(font(), 2.2, QFont::DemiBold));
  QLabel* motto = mutedLabel(tr("See what your model is really fed."));
  motto->setFont(scaledFont(font(), 1.2));

  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(16);
  grid->setVerticalSpacing(0);
  grid->addWidget(icon, 0, 0, 2, 1);
  grid->addWidget(name, 0, 1);
  grid->addWidget(motto, 1, 1);
  grid->setColumnStretch(1, 1);
  return grid;
}

QWidget* WelcomePage::makeDumpLine() {
  QLabel* code = plainLabel(dumpLine);
  code->setFont(widgets::fixedFont(font()));
  code->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* copy = new QToolButton;
  copy->setText(tr("Copy"));
  copy->setAutoRaise(true);
  connect(copy, &QToolButton::clicked, this, [] { QApplication::clipboard()->setText(dumpLine); });

  auto* frame = new QFrame;
  frame->setProperty("card", true);
  auto* layout = new QHBoxLayout(frame);
  layout->setContentsMargins(14, 10, 10, 10);
  layout->addWidget(code, 1);
  layout->addWidget(copy);
  return frame;
}

QLayout* WelcomePage::makeOpenRow() const {
  auto* open = new QPushButton(tr("Open a dump…"));
  connect(open, &QPushButton::clicked, this, &WelcomePage::browseRequested);
  auto* row = new QHBoxLayout;
  row->setSpacing(10);
  row->addWidget(open);
  row->addWidget(mutedLabel(tr("or drop it here, or paste a printed tensor. Nothing in it is run, "
                               "and nothing leaves this machine.")),
                 1);
  return row;
}

QLayout* WelcomePage::makeSamples() {
  auto* grid = new QGridLayout;
  grid->setSpacing(10);
  constexpr int columns = 3;
  int place = 0;
  for (const samples::Sample& sample : samples::all()) {
    QPushButton* card = sampleCard(sample, font());
    connect(card, &QPushButton::clicked, this,
            [this, &sample] { Q_EMIT openRequested({std::string(sample.name), true}); });
    grid->addWidget(card, place / columns, place % columns);
    ++place;
  }
  return grid;
}

QWidget* WelcomePage::makeHeading(const QString& text) const {
  QLabel* heading = plainLabel(text);
  heading->setFont(scaledFont(font(), 1.1, QFont::DemiBold));
  heading->setContentsMargins(0, fontMetrics().height() * 3 / 2, 0, 0);
  return heading;
}

}  // namespace batchscope::gui
