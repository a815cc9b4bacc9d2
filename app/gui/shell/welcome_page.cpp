#include "app/gui/shell/welcome_page.h"

#include <QApplication>
#include <QClipboard>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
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

QToolButton* flatButton(const QString& text) {
  auto* button = new QToolButton;
  button->setText(text);
  button->setAutoRaise(true);
  button->setProperty("link", true);
  button->setCursor(Qt::PointingHandCursor);
  return button;
}

QPushButton* chipButton(const QString& text) {
  auto* button = new QPushButton(text);
  button->setProperty("chip", true);
  button->setCursor(Qt::PointingHandCursor);
  return button;
}

QWidget* codeBox(const QString& lines, const QFont& font) {
  QLabel* code = plainLabel(lines);
  code->setFont(widgets::fixedFont(font));
  code->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QToolButton* copy = flatButton(WelcomePage::tr("Copy"));
  QObject::connect(copy, &QToolButton::clicked, copy,
                   [lines] { QApplication::clipboard()->setText(lines); });

  auto* box = new QFrame;
  box->setProperty("code", true);
  auto* layout = new QHBoxLayout(box);
  layout->setContentsMargins(12, 8, 6, 8);
  layout->addWidget(code, 1);
  layout->addWidget(copy, 0, Qt::AlignTop);
  return box;
}

}  // namespace

struct WelcomePage::Audience {
  QString title;
  QString promise;
  QString code;
  std::vector<std::string_view> samples;
  QString page;  ///< It is the page of the manual for their task.
};

std::vector<WelcomePage::Audience> WelcomePage::audiences() {
  return {
      {tr("I train a language or speech model"),
       tr("See which tokens are trained, and where packed sequences begin and end."),
       "# In the training loop, just before the model is called:\n"
       "torch.save(batch, \"batch.pt\")",
       {"prompt-trained", "label-leak", "speech"},
       "odd-loss.md"},
      {tr("I train on images or video"),
       tr("See the pictures that the model gets, and the 3D position of each patch."),
       "batch = processor(text=texts, images=images, return_tensors=\"pt\")\n"
       "torch.save(dict(batch), \"batch.pt\")",
       {"images", "video-collapsed"},
       "positions.md"},
      {tr("I work on BEV perception"),
       tr("Check a camera rig, and hold a pooling kernel against exact sums."),
       "torch.save(dict(depth=depth, feat=feat, output=output,\n"
       "    ranks_depth=ranks_depth, ranks_feat=ranks_feat,\n"
       "    ranks_bev=ranks_bev, bev_feat_shape=shape), \"call.pt\")",
       {"street", "street-faulty"},
       "porting-bev.md"},
      {tr("I estimate or test inference"),
       tr("Estimate any shape from a table of kernel times, or browse TensorRT-LLM's test data."),
       "with torch.profiler.profile(record_shapes=True) as profiler:\n"
       "    model(**batch)\n"
       "profiler.export_chrome_trace(\"trace.json\")",
       {"gemm", "trtllm"},
       "estimating-latency.md"}};
}

WelcomePage::WelcomePage(QWidget* parent)
    : QScrollArea(parent), recentHeading_(mutedLabel(tr("Recent"))), recent_(new QHBoxLayout) {
  auto* cards = new QGridLayout;
  cards->setSpacing(14);
  int place = 0;
  for (const Audience& audience : audiences()) {
    cards->addWidget(makeCard(audience), place / 2, place % 2);
    cards->setColumnStretch(place++ % 2, 1);
  }

  auto* column = new QWidget;
  column->setMaximumWidth(80 * fontMetrics().height());
  auto* layout = new QVBoxLayout(column);
  layout->setSpacing(18);
  layout->addStretch(2);
  layout->addLayout(makeTitle());
  layout->addLayout(cards);
  layout->addLayout(makeFooter());
  layout->addStretch(3);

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
  constexpr qsizetype mostShown = 4;
  while (const std::unique_ptr<QLayoutItem> item{recent_->takeAt(0)}) {
    item->widget()->hide();
    item->widget()->deleteLater();
  }
  recentHeading_->setVisible(!paths.isEmpty());
  for (const QString& path : paths.mid(0, mostShown)) {
    QToolButton* button = flatButton(widgets::withoutMnemonic(fontMetrics().elidedText(
        shown(path.toStdString()), Qt::ElideLeft, 12 * fontMetrics().height())));
    button->setAccessibleDescription(path);
    connect(button, &QToolButton::clicked, this,
            [this, path] { Q_EMIT openRequested({path.toStdString()}); });
    recent_->addWidget(button);
  }
}

QLayout* WelcomePage::makeTitle() {
  auto* icon = new QLabel;
  icon->setPixmap(QIcon(":/icons/batchscope.svg").pixmap(4 * fontMetrics().height()));
  QLabel* name = plainLabel("Batchscope");
  name->setFont(scaledFont(font(), 2.2, QFont::DemiBold));
  QLabel* motto = mutedLabel(tr("See what your model is really fed."));
  motto->setFont(scaledFont(font(), 1.2));
  QPushButton* open = chipButton(tr("Open a file…"));
  open->setMinimumSize(10 * fontMetrics().height(), 2 * fontMetrics().height());
  connect(open, &QPushButton::clicked, this, &WelcomePage::browseRequested);

  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(16);
  grid->setVerticalSpacing(0);
  grid->addWidget(icon, 0, 0, 2, 1);
  grid->addWidget(name, 0, 1);
  grid->addWidget(motto, 1, 1);
  grid->addWidget(open, 0, 2, Qt::AlignRight);
  grid->addWidget(mutedLabel(tr("You can also drop it here. Nothing in it is run, and nothing "
                                "leaves this machine.")),
                  1, 2, Qt::AlignRight);
  grid->setColumnStretch(1, 1);
  return grid;
}

QWidget* WelcomePage::makeCard(const Audience& audience) {
  QLabel* title = plainLabel(audience.title);
  title->setFont(scaledFont(font(), 1.2, QFont::DemiBold));
  QToolButton* guide = flatButton(tr("Guide"));
  guide->setAccessibleDescription(audience.title);
  connect(guide, &QToolButton::clicked, this,
          [this, page = audience.page] { Q_EMIT manualRequested(page); });
  auto* heading = new QHBoxLayout;
  heading->addWidget(title, 1);
  heading->addWidget(guide);

  auto* offers = new QHBoxLayout;
  offers->addWidget(mutedLabel(tr("Try a sample")));
  for (const std::string_view name : audience.samples) {
    const samples::Sample& sample = samples::named(name);
    QPushButton* button = chipButton(shown(sample.title));
    button->setObjectName("sample-" + shown(name));
    button->setToolTip(shown(sample.description));
    connect(button, &QPushButton::clicked, this,
            [this, name] { Q_EMIT openRequested({std::string(name), true}); });
    offers->addWidget(button);
  }
  offers->addStretch();

  auto* card = new QFrame;
  card->setProperty("card", true);
  auto* layout = new QVBoxLayout(card);
  layout->setContentsMargins(18, 14, 16, 16);
  layout->setSpacing(10);
  layout->addLayout(heading);
  layout->addWidget(mutedLabel(audience.promise));
  layout->addWidget(codeBox(audience.code, font()), 1);
  layout->addLayout(offers);
  return card;
}

QLayout* WelcomePage::makeFooter() {
  QPushButton* all = chipButton(tr("All samples ▾"));
  auto* menu = new QMenu(all);
  menu->setToolTipsVisible(true);
  for (const samples::Sample& sample : samples::all()) {
    menu->addAction(shown(sample.title), this,
                    [this, &sample] { Q_EMIT openRequested({std::string(sample.name), true}); })
        ->setToolTip(shown(sample.description));
  }
  all->setMenu(menu);
  QPushButton* typeLayout = chipButton(tr("Type a prompt's layout"));
  typeLayout->setObjectName("type-layout");
  typeLayout->setToolTip(tr("See the 3D position ids of a prompt that you describe."));
  connect(typeLayout, &QPushButton::clicked, this, [this] {
    Q_EMIT openRequested(session::Locator::ofLayout(std::string(positions::exampleLayout)));
  });
  QPushButton* walk = chipButton(tr("The first ten minutes"));
  connect(walk, &QPushButton::clicked, this, [this] { Q_EMIT manualRequested("first-steps.md"); });

  auto* row = new QHBoxLayout;
  row->setSpacing(8);
  row->addWidget(walk);
  row->addWidget(all);
  row->addWidget(typeLayout);
  row->addStretch();
  row->addWidget(recentHeading_);
  row->addLayout(recent_);
  return row;
}

}  // namespace batchscope::gui
