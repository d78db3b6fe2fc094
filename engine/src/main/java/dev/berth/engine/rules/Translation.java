package dev.berth.engine.rules;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.drools.codegen.common.GeneratedFile;
import org.drools.compiler.builder.impl.KnowledgeBuilderConfigurationImpl;
import org.drools.compiler.lang.descr.CompositePackageDescr;
import org.drools.model.codegen.execmodel.PackageSources;
import org.drools.model.codegen.tool.ExplicitCanonicalModelCompiler;
import org.kie.internal.builder.KnowledgeBuilderFactory;
import org.kie.internal.builder.KnowledgeBuilderResult;
import org.kie.internal.builder.ResultSeverity;
import org.kie.internal.builder.conf.ParallelRulesBuildThresholdOption;
import org.kie.memorycompiler.CompilationProblem;
import org.kie.memorycompiler.JavaCompilerFactory;
import org.kie.memorycompiler.JavaConfiguration;
import org.kie.memorycompiler.resources.MemoryResourceReader;
import org.kie.memorycompiler.resources.MemoryResourceStore;

/**
 * One attempt to turn a syntax tree into Java and then into classes.
 *
 * @param sources Java text by class name
 * @param errors in the compilers' own words; with any, the rest is incomplete
 */
record Translation(
    List<String> models,
    Map<String, String> sources,
    Map<String, byte[]> classes,
    List<String> errors) {

  /** Drools' generator keeps static caches and parsers, so only one runs at a time. */
  static synchronized Translation of(CompositePackageDescr tree) {
    Translation result =
        new Translation(new ArrayList<>(), new TreeMap<>(), new TreeMap<>(), new ArrayList<>());
    try {
      result.generate(tree);
      if (result.errors.isEmpty()) {
        result.compile();
      }
    } catch (RuntimeException | StackOverflowError refused) {
      // The generator reports many of an author's mistakes by throwing.
      result.errors.add(Objects.requireNonNullElse(refused.getMessage(), refused.toString()));
    }
    return result;
  }

  private void generate(CompositePackageDescr tree) {
    KnowledgeBuilderConfigurationImpl configuration =
        KnowledgeBuilderFactory.newKnowledgeBuilderConfiguration(Translation.class.getClassLoader())
            .as(KnowledgeBuilderConfigurationImpl.KEY);
    configuration.setOption(ParallelRulesBuildThresholdOption.get(-1));
    ExplicitCanonicalModelCompiler<PackageSources> generator =
        ExplicitCanonicalModelCompiler.of(
            List.of(tree), configuration, PackageSources::dumpSources);
    generator.process();
    for (KnowledgeBuilderResult error :
        generator.getBuildResults().getResults(ResultSeverity.ERROR)) {
      errors.add(error.getMessage());
    }
    List<GeneratedFile> files = new ArrayList<>();
    for (PackageSources each : generator.getPackageSources()) {
      each.collectGeneratedFiles(files);
      models.addAll(each.getModelNames());
    }
    for (GeneratedFile file : files) {
      sources.put(
          className(file.relativePath()), new String(file.contents(), StandardCharsets.UTF_8));
    }
  }

  private void compile() {
    MemoryResourceReader reader = new MemoryResourceReader();
    List<String> paths = new ArrayList<>();
    sources.forEach(
        (name, source) -> {
          String path = name.replace('.', '/') + ".java";
          paths.add(path);
          reader.add(path, source.getBytes(StandardCharsets.UTF_8));
        });
    MemoryResourceStore store = new MemoryResourceStore();
    for (CompilationProblem error :
        JavaCompilerFactory.loadCompiler(JavaConfiguration.CompilerType.ECLIPSE, "17")
            .compile(
                paths.toArray(String[]::new), reader, store, Translation.class.getClassLoader())
            .getErrors()) {
      errors.add(error.getMessage());
    }
    store.getResources().forEach((path, code) -> classes.put(className(path.asString()), code));
    classes.values().stream()
        .flatMap(code -> ForbiddenCalls.in(code).stream())
        .distinct()
        .forEach(errors::add);
  }

  private static String className(String path) {
    return path.substring(0, path.lastIndexOf('.')).replace('/', '.').replace('\\', '.');
  }
}
