package dev.lifecycle.telegram.internal.client;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.telegram.telegrambots.meta.api.methods.botapimethods.PartialBotApiMethod;
import org.telegram.telegrambots.meta.api.methods.send.SendMediaGroup;
import org.telegram.telegrambots.meta.api.objects.InputFile;
import org.telegram.telegrambots.meta.api.objects.media.InputMedia;
import org.telegram.telegrambots.meta.api.objects.media.paid.InputPaidMedia;

/** Turns any {@code telegrambots-meta} method into its parameters, and collects its uploads at any depth. */
final class MethodEncoder {

    private static final ObjectMapper MAPPER = new ObjectMapper()
            .addMixIn(PartialBotApiMethod.class, ReadByField.class)
            .addMixIn(SendMediaGroup.class, MediaGroup.class)
            .addMixIn(InputFile.class, FileHolder.class)
            .addMixIn(InputMedia.class, MediaHolder.class)
            .addMixIn(InputPaidMedia.class, MediaHolder.class);

    private MethodEncoder() {}

    static ObjectNode encode(PartialBotApiMethod<?> method, Uploads uploads) throws IOException {
        try (var tokens = new TokenBuffer(MAPPER, false)) {
            MAPPER.writer().withAttribute(Uploads.class, uploads).writeValue(tokens, method);
            ObjectNode parameters = MAPPER.readTree(tokens.asParser());
            parameters.remove("method");
            parameters.removeNulls();
            return parameters;
        }
    }

    private static Uploads uploads(SerializerProvider provider) {
        return (Uploads) provider.getAttribute(Uploads.class);
    }

    /** Most upload methods have no Jackson names, and getters that are not parameters. Their fields are regular. */
    @JsonAutoDetect(
            fieldVisibility = Visibility.ANY,
            getterVisibility = Visibility.NONE,
            isGetterVisibility = Visibility.NONE)
    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    private interface ReadByField {}

    abstract static class MediaGroup {
        @JsonProperty("media")
        @Nullable
        Object medias;
    }

    @JsonSerialize(using = FileSerializer.class)
    private interface FileHolder {}

    abstract static class MediaHolder {
        @JsonSerialize(using = MediaSerializer.class)
        @Nullable
        String media;
    }

    static final class FileSerializer extends JsonSerializer<InputFile> {

        private static final Set<String> ALWAYS_ATTACHED = Set.of("thumbnail", "cover");

        @Override
        public void serialize(InputFile file, JsonGenerator out, SerializerProvider provider) throws IOException {
            JsonStreamContext place = out.getOutputContext();
            Uploads uploads = uploads(provider);
            if (!file.isNew()) {
                out.writeString(file.getAttachName());
            } else if (place.getParent().inRoot() && !ALWAYS_ATTACHED.contains(place.getCurrentName())) {
                // A method's own file is the part of that name; setWebhook looks nowhere else.
                uploads.add(
                        place.getCurrentName(), file.getMediaName(), file.getNewMediaFile(), file.getNewMediaStream());
                out.writeNull();
            } else {
                out.writeString(uploads.attach(file.getMediaName(), file.getNewMediaFile(), file.getNewMediaStream()));
            }
        }
    }

    static final class MediaSerializer extends JsonSerializer<String> {

        @Override
        public void serialize(String reference, JsonGenerator out, SerializerProvider provider) throws IOException {
            Uploads uploads = uploads(provider);
            if (out.currentValue() instanceof InputMedia media && media.isNewMedia()) {
                out.writeString(
                        uploads.attach(media.getMediaName(), media.getNewMediaFile(), media.getNewMediaStream()));
            } else if (out.currentValue() instanceof InputPaidMedia paid && paid.isNewMedia()) {
                out.writeString(uploads.attach(paid.getMediaName(), paid.getNewMediaFile(), paid.getNewMediaStream()));
            } else {
                out.writeString(reference);
            }
        }
    }
}
