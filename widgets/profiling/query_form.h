#pragma once

#include <vector>

#include <QWidget>

#include "engine/profiling/queries/typed_query.h"
#include "widgets/profiling/profiling_state.h"

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace batchscope::widgets {

/// Asks a database about an op. It shows only the fields that count.
class QueryForm : public QWidget {
  Q_OBJECT

 public:
  explicit QueryForm(ProfilingState& state, QWidget* parent = nullptr);

  profiling::TypedQuery query() const;

  /// Offers the queries of a file. The one at the same place stays chosen if there is one, and else
  /// the first is.
  void setListed(std::vector<profiling::Query> queries,
                 const std::vector<profiling::Answer>& answers);

  /// Fills in a query that the curve in focus answers.
  void fillInExample();

  bool isBlank() const;

 Q_SIGNALS:
  void edited();
  void fileRequested();

 private:
  void addField(profiling::TypedQuery::Field field, const QString& name, const QString& label,
                const QString& hint);
  QWidget* makeButtons() const;
  void showSurvey();
  void showFields();
  void setQuery(const profiling::TypedQuery& query);
  void startWith(const profiling::OpEntry* entry);

  /// Returns the mapping's entry for the op that is typed, or null if it has none.
  const profiling::OpEntry* entry() const;

  ProfilingState& state_;
  QFormLayout* form_;
  QComboBox* listed_;
  QComboBox* op_;
  QComboBox* dtype_;
  std::vector<std::pair<profiling::TypedQuery::Field, QLineEdit*>> fields_;
  std::vector<profiling::Query> queries_;
};

}  // namespace batchscope::widgets
