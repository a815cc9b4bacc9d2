#pragma once

#include <QScrollArea>

#include "engine/session/locator.h"

class QBoxLayout;
class QLabel;

namespace batchscope::gui {

/// The start page. It tells each kind of user how to bring their data, and offers them samples.
class WelcomePage : public QScrollArea {
  Q_OBJECT

 public:
  explicit WelcomePage(QWidget* parent = nullptr);

  void setRecentFiles(const QStringList& paths);

 Q_SIGNALS:
  void openRequested(const batchscope::session::Locator& locator);
  void browseRequested();
  void manualRequested(const QString& page);

 private:
  struct Audience;

  static std::vector<Audience> audiences();

  QLayout* makeTitle();
  QWidget* makeCard(const Audience& audience);
  QLayout* makeFooter();

  QLabel* recentHeading_;
  QBoxLayout* recent_;
};

}  // namespace batchscope::gui
