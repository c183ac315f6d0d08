// A library of the NVIDIA driver, loaded at run time because a machine may lack it.
#pragma once

#include <dlfcn.h>

namespace spur::diagnostics {

/// Never unloaded: the driver's libraries start threads of their own.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* file) : handle_(dlopen(file, RTLD_LAZY)) {}

  /// Calls a C function that returns 0 for success. False if it fails, or is not there.
  /// The arguments must have exactly the types of its parameters.
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    void* symbol = handle_ == nullptr ? nullptr : dlsym(handle_, name);
    return symbol != nullptr && reinterpret_cast<int (*)(Arguments...)>(symbol)(arguments...) == 0;
  }

 private:
  void* handle_;
};

}  // namespace spur::diagnostics
