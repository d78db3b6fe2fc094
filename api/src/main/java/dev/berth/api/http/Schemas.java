package dev.berth.api.http;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import dev.berth.adapters.report.Choices;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.OmitEmpty;
import dev.berth.api.service.AnyOf;
import dev.berth.api.service.JsonBytes;
import dev.berth.engine.model.Resources;
import io.micronaut.http.HttpResponse;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The JSON schemas of documents. A field is required unless it may be null or is omitted when
 * empty.
 */
final class Schemas {
  /** Each stands for the type that it holds. */
  private static final Set<Class<?>> WRAPPERS =
      Set.of(CompletableFuture.class, HttpResponse.class, JsonBytes.class);

  private final SchemaBuilder builder;
  private final List<Class<?>> requests = new ArrayList<>();

  Schemas() {
    SchemaGeneratorConfigBuilder config =
        new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
            .with(Option.DEFINITIONS_FOR_ALL_OBJECTS, Option.EXTRA_OPEN_API_FORMAT_VALUES)
            .without(Option.SCHEMA_VERSION_INDICATOR, Option.FLATTENED_ENUMS)
            .with(new JacksonModule());
    config
        .forTypesInGeneral()
        .withCustomDefinitionProvider(Schemas::custom)
        .withDefinitionNamingStrategy((key, context) -> name(key.getType()));
    config
        .forFields()
        .withRequiredCheck(Schemas::required)
        .withEnumResolver(
            field ->
                Optional.ofNullable(field.getAnnotation(Choices.class))
                    .map(choices -> List.of(choices.value()))
                    .orElse(null))
        .withTargetTypeOverridesResolver(
            field ->
                Optional.ofNullable(field.getAnnotation(AnyOf.class))
                    .map(any -> Stream.of(any.value()).map(field.getContext()::resolve).toList())
                    .orElse(null));
    builder = new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
  }

  /** A node that {@link #definitions} fills in. */
  ObjectNode of(Type type) {
    return builder.createSchemaReference(type);
  }

  /** In a request each field is optional, and no other is allowed. */
  ObjectNode ofRequest(Class<?> type) {
    if (type.isRecord()) {
      requests.add(type);
    }
    return of(type);
  }

  /** To be called once, last. */
  ObjectNode definitions() {
    ObjectNode all = builder.collectDefinitions("components/schemas");
    requests.forEach(
        type ->
            all.withObjectProperty(type.getSimpleName())
                .put("additionalProperties", false)
                .remove("required"));
    return all;
  }

  private static boolean required(FieldScope field) {
    return field.getAnnotation(OmitEmpty.class) == null
        && !field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  private static ResolvedType unwrapped(ResolvedType type) {
    return WRAPPERS.contains(type.getErasedType())
        ? unwrapped(type.getTypeParameters().get(0))
        : type;
  }

  /** The types that the mapper does not write field by field. */
  private static @Nullable CustomDefinition custom(
      ResolvedType type, SchemaGenerationContext context) {
    Class<?> raw = type.getErasedType();
    ObjectNode schema = Json.MAPPER.createObjectNode();
    if (WRAPPERS.contains(raw)) {
      schema.putArray("allOf").add(context.createDefinitionReference(unwrapped(type)));
    } else if (raw.isEnum()) {
      schema.put("type", "string").set("enum", Json.MAPPER.valueToTree(raw.getEnumConstants()));
    } else if (raw == Resources.class) {
      schema.put("type", "object").putObject("additionalProperties").put("type", "string");
    } else if (raw == Map.class) {
      schema
          .put("type", "object")
          .set(
              "additionalProperties",
              context.createDefinitionReference(type.getTypeParameters().get(1)));
    } else if (raw == Object.class || raw == byte[].class) {
      schema.put("type", "object").put("additionalProperties", true);
    } else {
      return null;
    }
    return new CustomDefinition(
        schema, CustomDefinition.DefinitionType.INLINE, CustomDefinition.AttributeInclusion.YES);
  }

  /** A page of {@code JobDocument} is a JobPage. */
  private static String name(ResolvedType type) {
    Class<?> raw = type.getErasedType();
    return raw == Pages.ItemPage.class || raw == Pages.CountedPage.class
        ? name(unwrapped(type.getTypeParameters().get(0))) + "Page"
        : raw.getSimpleName().replace("Document", "");
  }
}
