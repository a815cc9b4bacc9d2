#pragma once

#include <QScrollArea>

#include "app/gui/document/document.h"

class QVBoxLayout;

namespace batchscope::gui {

/// What an empty window shows: how to dump a batch, and things to open.
class WelcomePage : public QScrollArea {
  Q_OBJECT

 public:
  explicit WelcomePage(QWidget* parent = nullptr);

  void setRecentFiles(const QStringList& paths);

 Q_SIGNALS:
  void openRequested(const batchscope::session::Locator& locator);
  void browseRequested();

 private:
  QLayout* makeTitle() const;
  QWidget* makeDumpLine();
  QLayout* makeOpenRow() const;
  QLayout* makeSamples();
  QWidget* makeHeading(const QString& text) const;

  QWidget* recentHeading_;
  QVBoxLayout* recent_;
};

}  // namespace batchscope::gui
