package dev.lifecycle.telegram.internal.client;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.telegram.telegrambots.meta.api.methods.botapimethods.PartialBotApiMethod;
import org.telegram.telegrambots.meta.api.objects.message.Message;

/**
 * Reads JSON into the {@code telegrambots-meta} classes wherever those are stricter than the server. A field that is
 * missing, of an unknown kind, or not of the class's type is left null, and the rest of the object is read. Thread-safe.
 */
public final class LenientReader {

    private static final Logger log = LoggerFactory.getLogger(LenientReader.class);

    /** Each costs another reading of the whole. */
    private static final int MOST_MISFITS = 128;

    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .annotationIntrospector(new WithoutBuilders())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.SKIP))
            .build();

    private LenientReader() {}

    /**
     * Reads the JSON as the library does, and leniently only if that fails.
     *
     * @throws IOException if the value as a whole is not of the type
     */
    public static <T> T read(byte[] json, Class<T> type) throws IOException {
        try {
            return TelegramJson.mapper().readValue(json, type);
        } catch (JsonMappingException tooStrict) {
            return read(MAPPER.readTree(json), MAPPER.constructType(type));
        }
    }

    /** Reads a successful call's result as the type that its method declares. */
    @SuppressWarnings("NullAway") // As in the library, which is not annotated, what is of an unknown kind is null.
    static <T extends Serializable> T resultOf(PartialBotApiMethod<T> method, JsonNode result) throws IOException {
        JavaType type = MAPPER.constructType(method.getClass()).findTypeParameters(PartialBotApiMethod.class)[0];
        if (type.hasRawClass(Serializable.class)) {
            type = MAPPER.constructType(result.isObject() ? Message.class : Boolean.class);
        }
        if (type.hasRawClass(Boolean.class)) {
            return read(MAPPER.getNodeFactory().booleanNode(result.asBoolean(true)), type);
        }
        if (!type.isCollectionLikeType()) {
            return objectOf(result, type);
        }
        ArrayList<Object> items = new ArrayList<>();
        for (JsonNode item : result) {
            Object known = objectOf(item, type.getContentType());
            if (known != null) {
                items.add(known);
            }
        }
        @SuppressWarnings("unchecked") // The library declares each list as an ArrayList.
        T list = (T) items;
        return list;
    }

    /** Null if the object is of a kind that the library does not know. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // The JavaType stands for T.
    private static <T> @Nullable T objectOf(JsonNode json, JavaType type) throws IOException {
        // Some methods answer true where they have no object to give, as for a message that only one member sees.
        boolean blank = json.isBoolean() && TelegramJson.isApiObject(type.getRawClass());
        try {
            return read(blank ? MAPPER.createObjectNode() : json, type);
        } catch (InvalidTypeIdException unknown) {
            log.warn(
                    "A {} of the unknown kind '{}' is left out",
                    type.getRawClass().getSimpleName(),
                    unknown.getTypeId());
            return null;
        }
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // The JavaType stands for T.
    private static <T> T read(JsonNode json, JavaType type) throws IOException {
        for (int misfits = 0; ; misfits++) {
            try {
                return MAPPER.readerFor(type).readValue(json);
            } catch (JsonMappingException misfit) {
                String field = misfits < MOST_MISFITS ? removeField(json, misfit.getPath()) : null;
                if (field == null) {
                    throw misfit;
                }
                if (misfits == 0) {
                    log.warn(
                            "The field '{}' in a {} does not fit its class and is left out",
                            field,
                            type.getRawClass().getSimpleName());
                }
            }
        }
    }

    /** Removes the innermost field on the path, and gives its name. */
    private static @Nullable String removeField(JsonNode json, List<JsonMappingException.Reference> path) {
        ObjectNode holder = null;
        String field = null;
        JsonNode at = json;
        for (JsonMappingException.Reference step : path) {
            String name = step.getFieldName();
            if (name != null && at instanceof ObjectNode object && object.has(name)) {
                holder = object;
                field = name;
            }
            at = name == null ? at.path(step.getIndex()) : at.path(name);
        }
        if (holder != null) {
            holder.remove(field);
        }
        return field;
    }

    /** The library's builders end in the constructors that refuse a missing field, so blank objects are filled instead. */
    private static final class WithoutBuilders extends JacksonAnnotationIntrospector {

        private static final long serialVersionUID = 1L;

        @Override
        public @Nullable Class<?> findPOJOBuilder(AnnotatedClass type) {
            return findValueInstantiator(type) == null ? super.findPOJOBuilder(type) : null;
        }

        @Override
        public @Nullable Object findValueInstantiator(AnnotatedClass type) {
            Class<?> raw = type.getRawType();
            return TelegramJson.isApiObject(raw)
                    ? BlankInstances.of(raw)
                            .map(blanks -> new Instantiator(raw, blanks))
                            .orElse(null)
                    : null;
        }

        /** Only a builder would fill in the field that names the kind, so it is read like any other. */
        @Override
        public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated type) {
            JsonTypeInfo.Value declared = super.findPolymorphicTypeInfo(config, type);
            return declared == null ? null : declared.withIdVisible(true);
        }

        @Override
        public JsonCreator.Mode findCreatorAnnotation(MapperConfig<?> config, Annotated creator) {
            return JsonCreator.Mode.DISABLED;
        }
    }

    private static final class Instantiator extends ValueInstantiator.Base {

        private static final long serialVersionUID = 1L;

        private final transient BlankInstances blanks;

        Instantiator(Class<?> type, BlankInstances blanks) {
            super(type);
            this.blanks = blanks;
        }

        @Override
        public boolean canCreateUsingDefault() {
            return true;
        }

        @Override
        public Object createUsingDefault(DeserializationContext context) {
            return blanks.create();
        }
    }
}
