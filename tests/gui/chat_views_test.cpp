#include <filesystem>

#include <QComboBox>

#include "tests/gui/driver.h"
#include "tests/support/chat_case.h"
#include "tests/support/suite.h"
#include "widgets/chat/role_styles.h"
#include "widgets/chat/role_table.h"
#include "widgets/chat/tokenizer_offer.h"
#include "widgets/common/theme.h"
#include "widgets/packing/text_view.h"

namespace batchscope::test {
namespace {

constexpr const char* twoQuestions =
    "<|im_start|>user\nWho winds the clock<|im_end|>\n<|im_start|>assistant\n⟦Nobody "
    "does<|im_end|>\n"
    "<|im_start|>user\nWhy not<|im_end|>\n<|im_start|>assistant\nAsk the baker<|im_end|>";

class ChatViewsTest : public QObject {
  Q_OBJECT

  void open(Driver& driver) const {
    driver.drop({scratch_.write("b.json", model_.jsonOf({twoQuestions})), model_.folder()});
  }

  const Scratch scratch_;
  const ToyModel model_{chatMlModel()};

 private Q_SLOTS:

  void theTextReadsAsAConversation() {
    Driver driver;
    open(driver);
    QCOMPARE(driver.child<widgets::TextView>().text(),
             "<|im_start|>user↵Who winds the clock<|im_end|>↵\n"
             "<|im_start|>assistant↵Nobody does<|im_end|>↵\n"
             "<|im_start|>user↵Why not<|im_end|>↵\n"
             "<|im_start|>assistant↵Ask the baker<|im_end|>");
    QCOMPARE(driver.child<widgets::RoleTable>().text(), "user\t6\t33.3%\nassistant\t7\t100%");
  }

  void theLaneIsColouredByRole() {
    Driver driver;
    open(driver);
    const QImage picture = driver.lanes().grab().toImage();
    const int top = driver.lanes().laneRect("turn").top() + 1;
    for (const auto& [slot, role] : {std::pair{4, chat::Role::User}, {13, chat::Role::Assistant}}) {
      QCOMPARE(picture.pixelColor(driver.pointOfSlot(slot).x(), top).name(),
               widgets::mixed(widgets::colourOf(role), widgets::theme().canvas, 0.55).name());
    }
    driver.click(driver.lanes(), driver.pointOfSlot(14));
    VERIFY_HAS(driver.details(), "assistant, stop");
  }

  void keysStepByTurn() {
    Driver driver;
    open(driver);
    driver.press(Qt::Key_T);
    VERIFY_HAS(driver.details(), "0 to 8");
    driver.press(Qt::Key_T);
    driver.press(Qt::Key_T);
    VERIFY_HAS(driver.details(), "16 to 22");
    VERIFY_HAS(driver.details(), "user");
    driver.press(Qt::Key_T, Qt::ShiftModifier);
    VERIFY_HAS(driver.details(), "9 to 15");
    VERIFY_HAS(driver.details(), "assistant");
  }

  void theFamilyCanBeOverridden() {
    Driver driver;
    open(driver);
    driver.pick("chat", "none");
    QVERIFY(driver.lanes().laneRect("turn").isNull());
    QVERIFY(!driver.window().findChild<widgets::RoleTable*>()->isVisible());
  }

  void aChatWithoutATokenizerIsOfferedThoseInTheCache() {
    const std::string snapshot = scratch_.path("hub/models--acme--tiny/snapshots/one");
    std::filesystem::create_directories(snapshot);
    std::filesystem::create_directories(
        scratch_.path("hub/models--acme--weights-only/snapshots/one"));
    std::filesystem::copy(model_.folder(), snapshot);
    qputenv("HF_HUB_CACHE", QByteArray::fromStdString(scratch_.path("hub")));

    Driver driver;
    driver.drop({scratch_.write("b.json", model_.jsonOf({twoQuestions}))});
    const auto& offer = driver.child<widgets::TokenizerOffer>();
    QCOMPARE(driver.child<QComboBox>("cached-tokenizers").count(), 1);
    driver.pick("cached-tokenizers", "acme/tiny");
    qunsetenv("HF_HUB_CACHE");
    QVERIFY(!offer.isVisible());
    QVERIFY(!driver.lanes().laneRect("turn").isNull());
  }
};

BATCHSCOPE_SUITE(ChatViewsTest);

}  // namespace
}  // namespace batchscope::test

#include "chat_views_test.moc"
