#include "widgets/profiling/plot_bar.h"

#include <algorithm>

#include <QLabel>

#include "engine/profiling/declarations.h"
#include "widgets/common/plain_text.h"

namespace batchscope::widgets {
namespace {

QStringList methodTips() {
  return {QObject::tr("A straight line between the two neighbours"),
          QObject::tr("A smooth cubic that never overshoots"),
          QObject::tr("Straight in the square root of the time: right for a quadratic cost"),
          QObject::tr("Straight on logarithmic axes: right for any power law"),
          QObject::tr("Straight in the number of tiles of 64"),
          QObject::tr("Straight in the number of tiles of 128"),
          QObject::tr("Straight in the square root of the size"),
          QObject::tr("The time of the nearer neighbour"),
          QObject::tr("One line fitted to all points, kept between the neighbours' times"),
          QObject::tr("For each curve, whichever of the first six errs least on it")};
}

}  // namespace

PlotBar::PlotBar(ProfilingState& state, QWidget* parent)
    : QToolBar(parent),
      state_(state),
      logX_(addSwitch(tr("log x"), tr("Logarithmic sizes"), tr("A logarithmic axis of sizes"))),
      logY_(addSwitch(tr("log y"), tr("Logarithmic times"), tr("A logarithmic axis of times"))),
      throughput_(addSwitch(tr("throughput"), tr("Throughput in the place of time"), {})) {
  setContentsMargins(fontMetrics().height() - 4, 0, 0, 0);
  addSeparator();
  QLabel* heading = mutedLabel(tr("Lines"));
  heading->setContentsMargins(6, 0, 6, 0);
  addWidget(heading);
  for (int place = 0; place < profiling::methodCount; ++place) {
    const auto method = static_cast<profiling::Method>(place);
    const QString name = shown(nameOf(method));
    methods_ << addSwitch(name, tr("Line by %1").arg(name), methodTips().at(place));
    connect(methods_.back(), &QAction::triggered, this, [this, method](bool on) {
      std::vector<profiling::Method> methods = state_.methods();
      std::erase(methods, method);
      methods.insert(methods.end(), on ? 1 : 0, method);
      state_.setMethods(methods);
    });
  }
  connect(logX_, &QAction::triggered, this,
          [this](bool on) { state_.axes().setLogarithmic(Qt::Horizontal, on); });
  connect(logY_, &QAction::triggered, this,
          [this](bool on) { state_.axes().setLogarithmic(Qt::Vertical, on); });
  connect(throughput_, &QAction::triggered, &state, &ProfilingState::setShowsThroughput);
  connect(&state, &ProfilingState::tableChanged, this, [this] {
    if (state_.hasTable()) {
      const profiling::Throughput throughput(state_.table());
      throughput_->setToolTip(
          tr("Show %1, counting %2").arg(shown(throughput.unit()), shown(throughput.meaning())));
    }
  });
  connect(&state, &ProfilingState::plotChanged, this, &PlotBar::showState);
}

QAction* PlotBar::addSwitch(const QString& text, const QString& meaning, const QString& tip) {
  QAction* action = addAction(text);
  action->setCheckable(true);
  action->setToolTip(tip);
  widgetForAction(action)->setObjectName(text);
  widgetForAction(action)->setAccessibleName(meaning);
  widgetForAction(action)->setFocusPolicy(Qt::TabFocus);
  return action;
}

void PlotBar::showState() {
  const std::vector<profiling::Method> drawn = state_.methods();
  for (int place = 0; place < profiling::methodCount; ++place) {
    methods_[place]->setChecked(std::ranges::count(drawn, static_cast<profiling::Method>(place)) >
                                0);
  }
  throughput_->setChecked(state_.throughput() != nullptr);
  logX_->setChecked(state_.axes().isLogarithmic(Qt::Horizontal));
  logY_->setChecked(state_.axes().isLogarithmic(Qt::Vertical));
}

}  // namespace batchscope::widgets
