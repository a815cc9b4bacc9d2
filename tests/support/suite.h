#pragma once

#include <functional>
#include <memory>
#include <string>

#include <QObject>
#include <QTest>

#include "engine/core/error.h"

namespace batchscope::test {

/// Registers a test class under its file's name: `npy_test.cpp` is the suite `npy`.
bool addSuite(std::unique_ptr<QObject> (*make)(), const char* file) noexcept;

template <class Suite>
std::unique_ptr<QObject> makeSuite() {
  return std::make_unique<Suite>();
}

/// Runs the suite that the first argument names, with the rest as Qt Test's arguments, or else all.
int runSuites(int argc, char** argv);

/// The message of the Error that `action` throws, or "no error".
std::string errorOf(const std::function<void()>& action);

}  // namespace batchscope::test

#define BATCHSCOPE_SUITE(Class)                   \
  [[maybe_unused]] const bool registered##Class = \
      ::batchscope::test::addSuite(::batchscope::test::makeSuite<Class>, __FILE__)

/// The expression must throw an Error whose message has all these words.
#define VERIFY_REFUSED(expression, ...)                                                           \
  do {                                                                                            \
    const std::string refusal = ::batchscope::test::errorOf([&] { std::ignore = (expression); }); \
    for (const char* word : {__VA_ARGS__}) {                                                      \
      QVERIFY2(refusal.find(word) != std::string::npos, (refusal + " lacks " + word).c_str());    \
    }                                                                                             \
  } while (false)
