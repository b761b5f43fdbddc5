package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.test.Answer;
import dev.lifecycle.test.ApiCall;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.telegram.telegrambots.meta.api.methods.botapimethods.BotApiMethod;
import org.telegram.telegrambots.meta.api.methods.botapimethods.PartialBotApiMethod;

class EveryMethodTests extends ClientFixture {

    private static final String WIRE_NAME = "[a-z0-9_]+";
    private static final int VARIANTS = 30;

    private static final List<Class<?>> METHODS = Specimens.CONCRETE_CLASSES.stream()
            .filter(PartialBotApiMethod.class::isAssignableFrom)
            .toList();

    /** With every field set a method would not pass its own validation, so this goes in below it. */
    @Test
    void everyMethodArrivesWithAllItsFieldsAndUploads() throws Exception {
        telegram.intercept(call -> Answer.ok("true"));
        var context = new ClientContext(ClientSettings.of(options()), bus);
        Set<Class<?>> uploading = new HashSet<>();
        try {
            for (Class<?> type : METHODS) {
                for (int variant = 0; variant < VARIANTS; variant++) {
                    var specimens = new Specimens(variant);
                    var method = (PartialBotApiMethod<?>) specimens.of(type, 0);
                    var endpoint = Endpoint.ofMethod(method.getMethod(), ClientSettings.of(options()), context.token);
                    var uploads = new Uploads();
                    context.submit(
                                    ApiRequest.of(
                                            MethodEncoder.encode(method, uploads),
                                            uploads,
                                            endpoint,
                                            options().requestTimeout()),
                                    CallPolicy.ONCE)
                            .join();
                    List<ApiCall> calls = telegram.calls(method.getMethod());
                    ApiCall call = calls.get(calls.size() - 1);

                    assertFields(method, call);
                    assertUploads(specimens.uploads, call);
                    if (!specimens.uploads.isEmpty()) {
                        uploading.add(type);
                    }
                }
            }
        } finally {
            context.close();
        }
        assertThat(METHODS).hasSizeGreaterThan(180);
        assertThat(uploading).hasSizeGreaterThan(20);
    }

    private static void assertFields(PartialBotApiMethod<?> method, ApiCall call) throws Exception {
        Set<String> names = new HashSet<>();
        call.parameters().fieldNames().forEachRemaining(names::add);
        call.files().keySet().stream().filter(part -> !part.matches("file\\d+")).forEach(names::add);
        assertThat(names)
                .as("%s", call)
                .hasSameSizeAs(Specimens.fields(method.getClass()))
                .allMatch(name -> name.matches(WIRE_NAME));

        assertThat(call.parameters().toString()).doesNotContainPattern("\"\\w*[A-Z]\\w*\":");

        if (method instanceof BotApiMethod && call.files().isEmpty()) {
            ObjectNode librarysOwn = (ObjectNode)
                    TelegramJson.mapper().readTree(TelegramJson.mapper().writeValueAsString(method));
            // The library misnames a few fields, which Telegram would ignore.
            librarysOwn.remove("method");
            librarysOwn.properties().removeIf(field -> !field.getKey().matches(WIRE_NAME));
            assertThat(call.parameters().properties()).as(call.method()).containsAll(librarysOwn.properties());
        } else {
            assertThat(names).as(call.method()).containsAll(declaredWireNames(method.getClass()));
        }
    }

    private static Set<String> declaredWireNames(Class<?> type) throws IllegalAccessException {
        Set<String> names = new HashSet<>();
        for (Field field : type.getDeclaredFields()) {
            if (field.getName().endsWith("_FIELD")) {
                field.setAccessible(true);
                names.add((String) field.get(null));
            }
        }
        return names;
    }

    private static void assertUploads(Set<String> expected, ApiCall call) {
        assertThat(call.files().values())
                .map(file -> new String(file.content(), UTF_8))
                .as("%s", call)
                .containsExactlyInAnyOrderElementsOf(expected);
        List<String> referenced = Pattern.compile("attach://([^\"]+)")
                .matcher(call.parameters().toString())
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(referenced)
                .as("%s", call)
                .containsExactlyInAnyOrderElementsOf(call.files().keySet().stream()
                        .filter(part -> part.matches("file\\d+"))
                        .toList());
    }
}
