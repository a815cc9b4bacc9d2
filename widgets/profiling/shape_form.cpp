#include "widgets/profiling/shape_form.h"

#include <algorithm>
#include <set>

#include <QAbstractItemView>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QStandardItemModel>

#include "engine/core/natural_order.h"
#include "engine/core/text.h"
#include "widgets/common/controls.h"
#include "widgets/common/layouts.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/severity_icon.h"
#include "widgets/common/telling_elision.h"

namespace batchscope::widgets {
namespace {

QFormLayout* columnOfFields() {
  auto* form = new QFormLayout;
  form->setVerticalSpacing(5);
  form->setHorizontalSpacing(8);
  return form;
}

QComboBox* narrowList(const QString& name, const QString& meaning) {
  QComboBox* box = narrowBox(name, meaning, 3);
  box->setItemDelegate(new TellingDelegate(box));
  return box;
}

}  // namespace

ShapeForm::ShapeForm(ProfilingState& state, QWidget* parent)
    : QWidget(parent),
      state_(state),
      axes_(columnOfFields()),
      keys_(columnOfFields()),
      listed_(narrowList("shape-list", tr("Shape from the file"))) {
  auto* file = new QPushButton(tr("Open Shapes…"));
  file->setToolTip(tr("Step through a CSV file of shapes, and rank them under Accuracy"));
  auto* fields = new QHBoxLayout;
  fields->setSpacing(14);
  fields->addLayout(axes_, 2);
  fields->addLayout(keys_, 3);
  auto* fromFile = new QHBoxLayout;
  fromFile->addWidget(file);
  fromFile->addWidget(listed_, 1);
  fromFile->addStretch();
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(fontMetrics().height(), 10, 12, 6);
  column->setSpacing(8);
  column->addLayout(fields);
  column->addLayout(fromFile);
  column->addStretch();
  listed_->hide();

  const EstimateState& estimates = state.estimates();
  connect(file, &QPushButton::clicked, this, &ShapeForm::fileRequested);
  connect(listed_, &QComboBox::activated, &estimates, &EstimateState::askListed);
  connect(&state, &ProfilingState::tableChanged, this, &ShapeForm::makeFields);
  connect(&estimates, &EstimateState::asked, this, &ShapeForm::showShape);
  connect(&estimates, &EstimateState::listedChanged, this, &ShapeForm::showListed);
}

void ShapeForm::makeFields() {
  discardRows(*axes_);
  discardRows(*keys_);
  axisFields_.clear();
  keyLists_.clear();
  if (const profiling::SharedSurface surface = state_.surface()) {
    // The axis that the curves run along comes first, as m does before n and k.
    std::vector<size_t> axes = surface->varyingAxes();
    std::ranges::stable_partition(
        axes, [x = surface->table().xAxis()](size_t axis) { return axis == x; });
    for (const size_t axis : axes) {
      addAxisField(*surface, axis);
    }
    for (const size_t key : tellingKeysOf(surface->sweeps())) {
      addKeyList(*surface, key);
    }
  }
  showShape();
}

void ShapeForm::addAxisField(const profiling::Surface& surface, size_t axis) {
  const std::string& name = surface.axisName(axis);
  const QString span = tr("%1 to %2")
                           .arg(shown(profiling::numberText(surface.valuesOf(axis).front())),
                                shown(profiling::numberText(surface.valuesOf(axis).back())));
  auto* field = new QLineEdit;
  field->setObjectName("axis-" + shown(name));
  field->setAccessibleName(shown(name));
  field->setPlaceholderText(span);
  field->setToolTip(tr("Measured from %1").arg(span));
  field->setMinimumWidth(fontMetrics().horizontalAdvance("0000000"));
  connect(field, &QLineEdit::textEdited, this, [this, name](const QString& text) {
    state_.estimates().ask({{name, text.trimmed().toStdString()}});
  });
  addRow(*axes_, name, field);
  axisFields_.emplace_back(name, field);
}

void ShapeForm::addKeyList(const profiling::Surface& surface, size_t key) {
  const std::string& name = surface.keyName(key);
  std::set<std::string, NaturalOrder> values;
  for (const std::vector<std::string>& sweep : surface.sweeps().values) {
    values.insert(sweep[key]);
  }
  QComboBox* list = narrowList("shape-key-" + shown(name), shown(name));
  for (const std::string& value : values) {
    list->addItem(value.empty() ? tr("(blank)") : shown(value), QString::fromStdString(value));
  }
  list->view()->setMinimumWidth(
      std::min(list->view()->sizeHintForColumn(0) + 24, 40 * fontMetrics().height()));
  connect(list, &QComboBox::activated, this,
          [this, list, key] { chooseKey(key, list->currentData().toString().toStdString()); });
  addRow(*keys_, name, list);
  keyLists_.emplace_back(name, list);
}

void ShapeForm::addRow(QFormLayout& form, const std::string& name, QWidget* field) {
  QLabel* label = plainLabel(
      fontMetrics().elidedText(shown(name), Qt::ElideMiddle, 8 * fontMetrics().height()));
  label->setToolTip(plainToolTip(shown(name)));
  form.addRow(label, field);
}

/// Keys depend on each other, as a model's sizes do. So this picks the measured combination that
/// has the new value and changes the fewest other keys.
void ShapeForm::chooseKey(size_t key, const std::string& value) {
  const profiling::SharedSurface surface = state_.surface();
  const auto agreementOf = [&](const std::vector<std::string>& values) {
    int agreement = 0;
    for (size_t other = 0; other < values.size(); ++other) {
      agreement += values[other] == state_.estimates().valueOf(surface->keyName(other)) ? 1 : 0;
    }
    return std::pair(values[key] == value, agreement);
  };
  const std::vector<std::string> values =
      std::ranges::max(surface->sweeps().values, {}, agreementOf);
  std::vector<profiling::Assignment> changes;
  changes.reserve(values.size());
  for (size_t other = 0; other < values.size(); ++other) {
    changes.emplace_back(surface->keyName(other), values[other]);
  }
  state_.estimates().ask(changes);
}

void ShapeForm::showShape() {
  const auto textOf = [this](const std::string& name) {
    return QString::fromStdString(state_.estimates().valueOf(name).value_or(""));
  };
  for (const auto& [name, field] : axisFields_) {
    if (field->text().trimmed() != textOf(name)) {
      field->setText(textOf(name));
    }
  }
  for (const auto& [name, list] : keyLists_) {
    // A value that no row has is shown as the list's placeholder.
    list->setPlaceholderText(shown(textOf(name).toStdString()));
    list->setCurrentIndex(list->findData(textOf(name)));
    list->setToolTip(plainToolTip(list->currentText()));
  }
}

void ShapeForm::showListed() {
  constexpr size_t mostListed = 2000;
  const std::shared_ptr<const ListedShapes>& listed = state_.estimates().listed();
  listed_->clear();
  listed_->setVisible(listed != nullptr);
  for (size_t query = 0; listed && query < std::min(listed->answers.size(), mostListed); ++query) {
    const profiling::ShapeAnswer& answer = listed->answers[query];
    listed_->addItem(answer.refusal ? severityIcon(Severity::Warning) : QIcon(),
                     tr("%1 · %2").arg(query).arg(shown(
                         answer.isOnSurface()
                             ? profiling::assignmentsText(answer.surface->describe(answer.shape))
                             : answer.story())));
  }
  if (listed && listed->answers.size() > mostListed) {
    listed_->addItem(tr("%1 more are not listed")
                         .arg(shown(grouped(std::ssize(listed->answers) - listed_->count()))));
    qobject_cast<QStandardItemModel*>(listed_->model())
        ->item(listed_->count() - 1)
        ->setEnabled(false);
  }
}

}  // namespace batchscope::widgets
