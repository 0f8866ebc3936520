// The native half of the loader, and the forwarders that use it. Written by cudnngen.
#pragma once

#include <jni.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>

#if defined(_WIN32)
#include <windows.h>
#elif defined(__APPLE__)
#include <dlfcn.h>
#include <mach-o/dyld.h>
#else
#include <dlfcn.h>
#include <link.h>
#endif

namespace cudnngen {
namespace {  // Each set of bindings in a process has its own copy.

thread_local std::string text;  // Outlives a call, until JavaCPP has copied it.

inline jlong toJava(const void *pointer) { return static_cast<jlong>(reinterpret_cast<std::intptr_t>(pointer)); }

template <class Pointer> Pointer fromJava(jlong address) {
    return reinterpret_cast<Pointer>(static_cast<std::intptr_t>(address));
}

#if defined(_WIN32)

inline std::wstring wide(const char *utf8) {
    std::wstring result(MultiByteToWideChar(CP_UTF8, 0, utf8, -1, nullptr, 0), 0);
    MultiByteToWideChar(CP_UTF8, 0, utf8, -1, result.data(), static_cast<int>(result.size()));
    return result;
}

inline jlong open(const char *file) {
    const std::wstring name = wide(file);
    const bool hasFolder = name.find(L'\\') != std::wstring::npos;
    HMODULE module = LoadLibraryExW(name.c_str(), nullptr, hasFolder ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
    if (!module) text = "Windows error " + std::to_string(GetLastError());
    return toJava(module);
}

inline jlong openIfLoaded(const char *file) {
    HMODULE module = nullptr;
    GetModuleHandleExW(0, wide(file).c_str(), &module);
    return toJava(module);
}

inline void close(jlong handle) { FreeLibrary(fromJava<HMODULE>(handle)); }

inline jlong find(jlong handle, const char *symbol) {
    return toJava(reinterpret_cast<void *>(GetProcAddress(fromJava<HMODULE>(handle), symbol)));
}

inline const char *pathOf(jlong handle) {
    std::wstring path(32768, 0);
    GetModuleFileNameW(fromJava<HMODULE>(handle), path.data(), static_cast<DWORD>(path.size()));
    text.assign(3 * path.size(), 0);
    WideCharToMultiByte(CP_UTF8, 0, path.c_str(), -1, text.data(), static_cast<int>(text.size()), nullptr, nullptr);
    return text.c_str();
}

#else

inline jlong open(const char *file) {
    // With lazy binding, a symbol that the library itself lacks would end the process.
    void *handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!handle) text = dlerror();
    return toJava(handle);
}

inline jlong openIfLoaded(const char *file) { return toJava(dlopen(file, RTLD_LAZY | RTLD_NOLOAD)); }

inline void close(jlong handle) { dlclose(fromJava<void *>(handle)); }

inline jlong find(jlong handle, const char *symbol) { return toJava(dlsym(fromJava<void *>(handle), symbol)); }

inline const char *pathOf(jlong handle) {
#if defined(__APPLE__)
    for (std::uint32_t index = 0; index < _dyld_image_count(); index++) {
        const char *path = _dyld_get_image_name(index);
        const jlong other = openIfLoaded(path);
        if (other) close(other);
        if (other == handle) return path;
    }
    return "";
#else
    link_map *map = nullptr;
    return dlinfo(fromJava<void *>(handle), RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
#endif
}

#endif

inline const char *lastError() { return text.c_str(); }

inline jlong callForSize(jlong address) { return static_cast<jlong>(fromJava<std::size_t (*)()>(address)()); }

// On 64-bit platforms a function of fewer or narrower arguments ignores the rest of these registers.
inline jint callForStatus(jlong address, jlong first, jlong second, jlong third, jlong fourth) {
    return fromJava<int (*)(jlong, jlong, jlong, jlong)>(address)(first, second, third, fourth);
}

JavaVM *vm;
jweak loader;

inline void attach(JNIEnv *env, jclass native) {
    env->GetJavaVM(&vm);
    loader = env->NewWeakGlobalRef(native);
}

// The function's address, or 0 with a Java exception pending.
inline jlong resolve(const char *symbol) {
    JNIEnv *env = nullptr;
    vm->GetEnv(reinterpret_cast<void **>(&env), JNI_VERSION_1_6);
    const jclass native = static_cast<jclass>(loader);
    const jmethodID method = env->GetStaticMethodID(native, "resolve", "(Ljava/lang/String;)J");
    const jstring name = method ? env->NewStringUTF(symbol) : nullptr;
    const jlong address = name ? env->CallStaticLongMethod(native, method, name) : 0;
    return env->ExceptionCheck() ? 0 : address;
}

// Stands in for one function of the library, which it finds at the first call.
template <class Signature> class Forwarder;

template <class Result, class... Parameters> class Forwarder<Result(Parameters...)> {
  public:
    constexpr explicit Forwarder(const char *symbol) : symbol(symbol) {}

    Result operator()(Parameters... arguments) {
        jlong known = address.load(std::memory_order_acquire);
        if (!known) {
            known = resolve(symbol);
            if (!known) return Result();  // Java sees the exception, never this.
            address.store(known, std::memory_order_release);
        }
        return fromJava<Result (*)(Parameters...)>(known)(arguments...);
    }

  private:
    const char *const symbol;
    std::atomic<jlong> address{0};
};

}  // namespace
}  // namespace cudnngen
