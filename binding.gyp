{
  'targets': [{
    'target_name': 'sunbear',
    'sources': ['<!@(node scripts/native-sources.js)'],
    'include_dirs': [
      'native',
      'vendor/zstd/lib',
      '<!(node -p "require(\'node-addon-api\').include_dir")',
    ],
    'defines': [
      'NDEBUG',
      # zstd's names stay hidden, or those in Node 22 and later would replace them.
      'ZSTDLIB_VISIBLE=',
      'ZSTDERRORLIB_VISIBLE=',
      'ZSTD_DISABLE_ASM',
      'ZSTD_TRACE=0',
      'NAPI_VERSION=8',
      'NAPI_CPP_EXCEPTIONS',
      'NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS',
    ],
    'cflags_c': ['-fvisibility=hidden'],
    'cflags!': ['-fno-omit-frame-pointer'],
    'cflags_cc!': ['-fno-exceptions', '-fno-rtti', '-std=gnu++17'],
    'cflags_cc': [
      '-std=c++20', '-O3', '-fexceptions', '-ffp-contract=off', '-fno-math-errno',
      '-fno-trapping-math', '-fvisibility=hidden', '-Wno-psabi',
    ],
    'xcode_settings': {
      'CLANG_CXX_LANGUAGE_STANDARD': 'c++20',
      'GCC_ENABLE_CPP_EXCEPTIONS': 'YES',
      'GCC_ENABLE_CPP_RTTI': 'YES',
      'OTHER_CFLAGS': ['-fvisibility=hidden'],
      'OTHER_CPLUSPLUSFLAGS': ['-ffp-contract=off', '-fvisibility=hidden'],
    },
    'conditions': [
      # nodelete: the pool's threads outlive a worker that loaded the addon, so its code must too.
      ['OS=="linux"', {
        'ldflags': [
          '-static-libstdc++', '-static-libgcc', '-Wl,--exclude-libs,ALL', '-Wl,-z,nodelete',
        ],
      }],
    ],
  }],
}
