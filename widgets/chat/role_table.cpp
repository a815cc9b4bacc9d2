#include "widgets/chat/role_table.h"

#include <QGridLayout>
#include <QLabel>
#include <QPainter>

#include "engine/core/text.h"
#include "widgets/chat/role_styles.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

namespace batchscope::widgets {

RoleTable::RoleTable(QWidget* parent)
    : QWidget(parent), family_(plainLabel({})), policy_(mutedLabel({})) {
  const int line = fontMetrics().height();
  setAccessibleName(tr("Roles of the turns"));
  setFixedWidth(13 * line);
  family_->setFont(scaledFont(font(), 1, QFont::DemiBold));
  family_->setWordWrap(true);
  policy_->setWordWrap(true);

  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(line * 3 / 4, line / 2, line * 3 / 4, line / 2);
  grid->setVerticalSpacing(line / 3);
  grid->addWidget(family_, 0, 0, 1, 3);
  grid->addWidget(policy_, 1, 0, 1, 3);
  grid->addWidget(mutedLabel(tr("tokens")), 2, 1, Qt::AlignRight);
  grid->addWidget(mutedLabel(tr("trained")), 2, 2, Qt::AlignRight);
  for (const chat::Role role : chat::listedRoles) {
    const Row& row =
        rows_.emplace_back(Row{plainLabel(titleOf(role)), plainLabel({}), plainLabel({})});
    row.role->setIndent(line * 2 / 3);
    row.share->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    const int place = grid->rowCount();
    grid->addWidget(row.role, place, 0);
    grid->addWidget(row.tokens, place, 1, Qt::AlignRight);
    grid->addWidget(row.share, place, 2);
  }
  grid->setRowStretch(grid->rowCount(), 1);
}

void RoleTable::showSummary(const chat::Summary& summary) {
  family_->setText(shown(summary.title));
  family_->setToolTip(
      plainToolTip(tr("%1, since %2.").arg(shown(summary.formatText()), shown(summary.because))));
  policy_->setText(summary.knowsTrained ? tr("Trained: %1").arg(shown(summary.policyText()))
                                        : tr("Nothing says what is trained"));
  for (size_t index = 0; index < rows_.size(); ++index) {
    const chat::RoleCount& count = summary.tally.of(chat::listedRoles.at(index));
    Row& row = rows_[index];
    row.tokens->setText(shown(grouped(count.tokens)));
    row.share->setText(summary.knowsTrained ? shown(percentage(count.trained, count.tokens)) : "–");
    row.trained =
        static_cast<double>(count.trained) / std::max(1.0, static_cast<double>(count.tokens));
    for (QLabel* cell : {row.role, row.tokens, row.share}) {
      cell->setVisible(count.turns > 0);
    }
  }
  update();
}

QString RoleTable::text() const {
  QStringList lines;
  for (const Row& row : rows_) {
    if (!row.role->isHidden()) {
      lines << QStringList{row.role->text(), row.tokens->text(), row.share->text()}.join('\t');
    }
  }
  return lines.join('\n');
}

void RoleTable::resizeEvent(QResizeEvent* /*event*/) {
  // In a low window the policy gives its room to the figures, since the Details panel also states
  // it.
  policy_->setVisible(height() >= 11 * fontMetrics().height());
}

void RoleTable::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(0, 0, 1, height(), theme().border);
  for (size_t index = 0; index < rows_.size(); ++index) {
    const Row& row = rows_[index];
    if (row.role->isHidden()) {
      continue;
    }
    const QRect role = row.role->geometry();
    painter.fillRect(role.left(), role.top(), 4, role.height(),
                     colourOf(chat::listedRoles.at(index)));
    const QRect share = row.share->geometry();
    const QRect bar(share.left(), share.bottom() + 1, share.width(), 2);
    const int filled =
        row.trained > 0 ? std::max(2, static_cast<int>(row.trained * bar.width())) : 0;
    painter.fillRect(bar, theme().track);
    painter.fillRect(bar.left(), bar.top(), filled, bar.height(), theme().trained);
  }
}

}  // namespace batchscope::widgets
