#include "app/gui/shell/inputs_panel.h"

#include <set>

#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QStackedWidget>
#include <QStylePainter>
#include <QToolButton>
#include <QTreeView>

#include "engine/core/error.h"
#include "engine/core/names.h"
#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/intake/mapping.h"
#include "widgets/common/dump_model.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"
#include "widgets/common/theme.h"

namespace batchscope::gui {
namespace {

using widgets::shown;

/// A drop-down with more names than this is of no help. --map can still name any tensor.
constexpr int mostChoices = 500;

/// A combo box that elides a long name, which Qt's own would cut off without a sign.
class ElidingComboBox final : public QComboBox {
 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QStyleOptionComboBox option;
    initStyleOption(&option);
    const QRect field =
        style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
    const int icon = option.currentIcon.isNull() ? 0 : iconSize().width();
    option.currentText =
        fontMetrics().elidedText(option.currentText, Qt::ElideMiddle, field.width() - icon - 2);
    QStylePainter painter(this);
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
  }
};

QComboBox* narrowComboBox() {
  auto* box = new ElidingComboBox;
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(8);
  return box;
}

/// Returns the name of the tensor that plays a role without --map, or an empty text. If several
/// could, the workspace reports that.
QString nameFoundFor(const intake::Role& role, const intake::Batch* batch) {
  try {
    const intake::Field* field = batch != nullptr ? batch->find(role) : nullptr;
    return field != nullptr && !field->isMapped ? shown(field->origin) : QString();
  } catch (const Error&) {
    return {};
  }
}

std::vector<intake::Mapping> validMappings(const Settings& settings) {
  try {
    return intake::mappingsOf(settings);
  } catch (const Error&) {
    return {};
  }
}

bool isFor(const intake::Mapping& mapping, const intake::Role& role) {
  return std::ranges::count(role.names, mapping.role) > 0;
}

/// Returns the dump's tensors by their names within the batch. It leaves out those of other
/// batches, which are of no use to this one.
QStringList tensorChoices(const Document& document) {
  const std::string batchName = document.batch() ? document.batch()->name : std::string();
  std::set<std::string_view> batchNames;
  for (const BatchEntry& batch : document.batches()) {
    batchNames.insert(batch.name);
  }
  const auto isInBatch = [&batchNames](std::string_view name) {
    while (!name.empty() && !batchNames.contains(name)) {
      name = names::parentOf(name);
    }
    return !name.empty();
  };

  QStringList choices;
  for (const Entry& entry : document.dump()->entries) {
    const std::optional<std::string_view> own = names::below(entry.name, batchName);
    if (entry.tensor() != nullptr && entry.tensor()->rank() > 0 && choices.size() < mostChoices &&
        (own || !isInBatch(entry.name))) {
      choices.append(QString::fromStdString(std::string(own.value_or(entry.name))));
    }
  }
  return choices;
}

}  // namespace

InputsPanel::InputsPanel(Document& document, QWidget* parent)
    : QWidget(parent),
      document_(document),
      name_(widgets::plainLabel({})),
      summary_(widgets::mutedLabel({})),
      companions_(widgets::mutedLabel({})),
      batches_(narrowComboBox()),
      batchRow_(makeBatchRow()),
      model_(new widgets::DumpModel(this)),
      list_(new QTreeView),
      lists_(new QStackedWidget),
      roleForm_(new QFormLayout) {
  name_->setFont(widgets::scaledFont(font(), 1.15, QFont::DemiBold));
  name_->setMinimumWidth(1);
  companions_->setMinimumWidth(1);
  batches_->setObjectName("batch");
  batches_->setAccessibleName(tr("Batch"));
  list_->setAccessibleName(tr("Tensors"));
  list_->setModel(model_);
  list_->setHeaderHidden(true);
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->setRootIsDecorated(false);
  list_->setUniformRowHeights(true);
  connect(list_, &QTreeView::activated, this, [this](const QModelIndex& index) {
    if (document_.dump() && index.row() < std::ssize(document_.dump()->entries)) {
      Q_EMIT entryActivated(document_.dump()->entries[index.row()].name);
    }
  });

  list_->header()->setResizeContentsPrecision(100);

  auto* head = new QVBoxLayout;
  head->setContentsMargins(5, 0, 5, 2);
  head->setSpacing(3);
  head->addWidget(name_);
  head->addWidget(summary_);
  head->addWidget(companions_);
  head->addWidget(batchRow_);
  roleForm_->setContentsMargins(5, 0, 5, 0);
  roleForm_->setVerticalSpacing(4);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(5, 2, 5, 10);
  layout->addLayout(head);
  lists_->addWidget(list_);
  layout->addWidget(lists_, 1);
  layout->addLayout(roleForm_);

  connect(&document, &Document::dumpChanged, this, &InputsPanel::showDump);
  connect(&document, &Document::batchChanged, this, &InputsPanel::showBatches);
  connect(&document, &Document::otherChanged, this, &InputsPanel::showNames);
  connect(&document, &Document::intakeFailed, this, &InputsPanel::showRoles);
  connect(batches_, &QComboBox::activated, this, [this](int index) {
    document_.changeSetting(options::batch, {document_.batches().at(index).name});
  });
}

QWidget* InputsPanel::makeBatchRow() {
  auto* box = new QWidget;
  auto* row = new QHBoxLayout(box);
  row->setContentsMargins(0, 4, 0, 0);
  row->setSpacing(3);
  row->addWidget(batches_, 1);
  for (const int steps : {-1, 1}) {
    auto* button = new QToolButton;
    button->setText(steps < 0 ? "‹" : "›");
    button->setToolTip(steps < 0 ? tr("Previous batch (Ctrl+[)") : tr("Next batch (Ctrl+])"));
    button->setAccessibleName(button->toolTip());
    connect(button, &QToolButton::clicked, this, [this, steps] { document_.stepBatch(steps); });
    row->addWidget(button);
  }
  return box;
}

void InputsPanel::setRoles(const std::vector<const intake::Role*>& roles) {
  while (roleForm_->rowCount() > 0) {
    roleForm_->removeRow(0);
  }
  roleBoxes_.clear();

  QLabel* heading = widgets::plainLabel(tr("Roles"));
  heading->setFont(widgets::scaledFont(font(), 1, QFont::DemiBold));
  roleForm_->addRow(heading);
  heading->setVisible(!roles.empty());
  for (const intake::Role* role : roles) {
    QComboBox* box = narrowComboBox();
    box->setObjectName("role-" + shown(role->name()));
    box->setToolTip(tr("The tensor to read as %1").arg(shown(role->name())));
    connect(box, &QComboBox::activated, this,
            [this, role, box] { mapRole(*role, box->currentData().toString()); });
    roleForm_->addRow(shown(role->label), box);
    roleBoxes_.push_back({role, box});
  }
  showRoles();
}

void InputsPanel::setBrowser(QWidget* browser) {
  if (browser != nullptr && lists_->indexOf(browser) < 0) {
    lists_->addWidget(browser);
  }
  lists_->setCurrentWidget(browser != nullptr ? browser : list_);
}

void InputsPanel::resizeEvent(QResizeEvent* /*event*/) {
  fitNameColumn();
  showNames();
}

void InputsPanel::showDump() {
  model_->setDump(document_.dump());
  fitNameColumn();
  const session::OpenInput& input = document_.input();
  std::string summary = input.format;
  if (input.dump) {
    summary +=
        " · " + counted(std::ranges::count_if(input.dump->entries, &Entry::tensor), "tensor");
  }
  name_->setToolTip(widgets::plainToolTip(shown(input.name)));
  summary_->setText(shown(summary));
  showBatches();
}

void InputsPanel::fitNameColumn() {
  list_->resizeColumnToContents(0);
  list_->setColumnWidth(0, std::min(list_->columnWidth(0), width() / 2));
}

void InputsPanel::showNames() {
  QStringList lines;
  if (const Dump* inner = document_.showsInner() ? document_.dump().get() : nullptr) {
    lines << tr("%1: %2").arg(shown(inner->format), QFileInfo(shown(inner->source)).fileName());
  }
  if (const auto& dump = document_.dump(); dump && dump->joining) {
    lines << tr("joined from %1 shards").arg(dump->joining->parts.size());
  }
  if (const tokenizer::SharedTokenizer& loaded = document_.tokenizer()) {
    lines << tr("tokenizer: %1").arg(shown(loaded->source).section('/', -2));
  }
  if (document_.isComparing()) {
    lines << tr("compared with %1")
                 .arg(widgets::tellingEndOf(
                     document_.otherInput().name,
                     document_.dump() ? document_.dump()->source : document_.input().name));
  }
  const auto fitted = [this](const QLabel* label, const QString& text) {
    return label->fontMetrics().elidedText(text, Qt::ElideMiddle,
                                           width() - fontMetrics().height() * 3 / 2);
  };
  for (QString& line : lines) {
    line = fitted(companions_, line);
  }
  if (document_.isOpen()) {
    name_->setText(fitted(name_, QFileInfo(shown(document_.input().name)).fileName()));
  }
  companions_->setText(lines.join('\n'));
  companions_->setVisible(!lines.isEmpty());
}

void InputsPanel::showBatches() {
  showNames();
  const std::vector<BatchEntry>& all = document_.batches();
  batches_->clear();
  for (const BatchEntry& batch : all) {
    const std::optional<Severity> worst = batch.worst();
    const QIcon quiet = batch.coverage().isWhole() ? widgets::cleanIcon() : widgets::unjudgedIcon();
    batches_->addItem(worst ? widgets::severityIcon(*worst) : quiet,
                      tr("Batch %1").arg(shown(batch.name)));
  }
  batchRow_->setVisible(all.size() > 1);
  if (document_.batch()) {
    const auto open = std::ranges::find(all, document_.batch()->name, &BatchEntry::name);
    batches_->setCurrentIndex(static_cast<int>(open - all.begin()));
  }
  showRoles();
}

void InputsPanel::showRoles() {
  if (!document_.dump()) {
    return;
  }
  const intake::Batch* batch = document_.batch().get();
  const QStringList choices = tensorChoices(document_);
  const std::vector<intake::Mapping> mappings = validMappings(document_.userSettings());
  for (const auto& [role, box] : roleBoxes_) {
    const auto mapping = std::ranges::find_if(
        mappings, [wanted = role](const intake::Mapping& each) { return isFor(each, *wanted); });
    const bool mapped = mapping != mappings.end();
    const QString found = mapped ? tr("(by name)") : nameFoundFor(*role, batch);

    box->clear();
    box->addItem(found.isEmpty() ? "–" : found, QString());
    box->insertSeparator(1);
    for (const QString& choice : choices) {
      box->addItem(shown(choice.toStdString()), choice);
    }
    if (mapped) {
      const QString source = QString::fromStdString(mapping->source);
      if (!choices.contains(source)) {
        box->addItem(shown(mapping->source), source);
      }
      box->setCurrentIndex(box->findData(source));
    }
  }
}

void InputsPanel::mapRole(const intake::Role& role, const QString& source) {
  std::vector<std::string> values;
  for (const intake::Mapping& mapping : validMappings(document_.userSettings())) {
    if (!isFor(mapping, role)) {
      values.push_back(mapping.role + "=" + mapping.source);
    }
  }
  if (!source.isEmpty()) {
    values.push_back(std::string(role.name()) + "=" + source.toStdString());
  }
  document_.changeSetting(options::map, values);
}

}  // namespace batchscope::gui
