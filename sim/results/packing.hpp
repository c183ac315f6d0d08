// Records as bytes, for a progress file or a message. Only the same program version reads them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace spur {

/// A record lists its members in `static void fields(auto& self, auto& archive)`.
class Packer {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (pack(values), ...);
  }

  std::vector<std::byte> bytes;

 private:
  template <class Value>
  void pack(const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      append(std::as_bytes(std::span(&value, 1)));
    } else if constexpr (requires { Value::fields(value, *this); }) {
      Value::fields(value, *this);
    } else if constexpr (requires { typename Value::mapped_type; }) {
      pack(std::uint64_t{value.size()});
      for (const auto& [key, mapped] : value) (*this)(key, mapped);
    } else if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
      pack(std::uint64_t{value.size()});
      append(std::as_bytes(std::span(value)));
    } else {
      pack(std::uint64_t{value.size()});
      for (const auto& element : value) pack(element);
    }
  }

  void append(std::span<const std::byte> more) {
    const std::size_t size = bytes.size();
    bytes.resize(size + more.size());
    if (!more.empty()) std::memcpy(bytes.data() + size, more.data(), more.size());
  }
};

/// Throws std::length_error where the bytes end too early.
class Unpacker {
 public:
  explicit Unpacker(std::span<const std::byte> bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (unpack(values), ...);
  }

  template <class Value>
  Value take() {
    Value value{};
    unpack(value);
    return value;
  }

 private:
  template <class Value>
  void unpack(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      fill(std::as_writable_bytes(std::span(&value, 1)));
    } else if constexpr (requires { Value::fields(value, *this); }) {
      Value::fields(value, *this);
    } else if constexpr (requires { typename Value::mapped_type; }) {
      value.clear();
      for (std::size_t left = take_count(); left > 0; --left) {
        unpack(value[take<typename Value::key_type>()]);
      }
    } else if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
      value.resize(take_count());
      fill(std::as_writable_bytes(std::span(value)));
    } else {
      value.resize(take_count());
      for (auto& element : value) unpack(element);
    }
  }

  std::size_t take_count() { return checked(take<std::uint64_t>()); }

  std::size_t checked(std::uint64_t size) const {
    if (size > rest_.size()) throw std::length_error("a record is cut short");
    return size;
  }

  void fill(std::span<std::byte> target) {
    if (checked(target.size()) > 0) std::memcpy(target.data(), rest_.data(), target.size());
    rest_ = rest_.subspan(target.size());
  }

  std::span<const std::byte> rest_;
};

template <class... Values>
std::vector<std::byte> packed(const Values&... values) {
  Packer packer;
  packer(values...);
  return std::move(packer.bytes);
}

}  // namespace spur
