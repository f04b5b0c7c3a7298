{
  'variables': {
    # No fused multiply-add, so that every processor rounds alike.
    'arithmetic': ['-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math'],
  },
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
      '-std=c++20', '-O3', '-fexceptions', '<@(arithmetic)', '-fvisibility=hidden', '-w',
    ],
    'xcode_settings': {
      # The first with std::to_chars for floats.
      'MACOSX_DEPLOYMENT_TARGET': '13.3',
      'CLANG_CXX_LANGUAGE_STANDARD': 'c++20',
      'GCC_ENABLE_CPP_EXCEPTIONS': 'YES',
      'OTHER_CFLAGS': ['-fvisibility=hidden'],
      'OTHER_CPLUSPLUSFLAGS': ['<@(arithmetic)', '-fvisibility=hidden', '-w'],
    },
    'conditions': [
      ['OS=="linux"', {
        'ldflags': ['-static-libstdc++', '-static-libgcc', '-Wl,--exclude-libs,ALL'],
      }],
      # Microsoft's own compiler has no vector extensions, target attributes or 128-bit integers.
      ['OS=="win"', {
        'msbuild_toolset': 'ClangCL',
        'defines!': ['_HAS_EXCEPTIONS=0'],
        'msvs_settings': {
          'VCCLCompilerTool': {
            'ExceptionHandling': 1,
            'AdditionalOptions': [
              '-std:c++20', '-clang:-O3', '-clang:-ffp-contract=off', '-clang:-fno-math-errno', '-w',
            ],
          },
          # Clang's runtime, for 128-bit division and the processor's features.
          'VCLinkerTool': {
            'AdditionalLibraryDirectories': [
              '$(LLVMInstallDir)/lib/clang/$(LLVMToolsVersion)/lib/windows',
            ],
          },
        },
        'conditions': [
          ['target_arch=="arm64"', {
            'libraries': ['-lclang_rt.builtins-aarch64.lib'],
          }, {
            'libraries': ['-lclang_rt.builtins-x86_64.lib'],
          }],
        ],
      }],
    ],
  }],
}
