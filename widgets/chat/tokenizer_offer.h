#pragma once

#include <string>
#include <vector>

#include <QWidget>

class QComboBox;
class QLabel;

namespace batchscope::widgets {

/// Says what a tokenizer would add to a batch that looks like a chat, and offers those at hand.
class TokenizerOffer : public QWidget {
  Q_OBJECT

 public:
  explicit TokenizerOffer(QWidget* parent = nullptr);

  /// Takes the names of the models in the local cache that have a tokenizer.
  void setModels(const std::vector<std::string>& models);

 Q_SIGNALS:
  void chosen(const std::string& model);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QLabel* text_;
  QComboBox* models_;
};

}  // namespace batchscope::widgets
