package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.telegram.telegrambots.meta.api.objects.InputFile;
import org.telegram.telegrambots.meta.api.objects.media.InputMedia;
import org.telegram.telegrambots.meta.api.objects.media.paid.InputPaidMedia;

/** Builds {@code telegrambots-meta} objects with every field set, and a distinct upload wherever one fits. */
final class Specimens {

    private static final int FULL_DEPTH = 4;

    static final List<Class<?>> CONCRETE_CLASSES = concreteClasses();

    final Set<String> uploads = new HashSet<>();

    private final int variant;

    /** Of several subtypes, {@code variant} picks one. */
    Specimens(int variant) {
        this.variant = variant;
    }

    static List<Field> fields(Class<?> type) {
        return Stream.<Class<?>>iterate(type, each -> each.getName().startsWith("org.telegram"), Class::getSuperclass)
                .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .toList();
    }

    Object of(Type type, int depth) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType list) {
            Object element = of(list.getActualTypeArguments()[0], depth);
            return element == null ? List.of() : List.of(element);
        }
        Class<?> raw = (Class<?>) type;
        Object simple = Map.of(
                        String.class,
                        "1",
                        Integer.class,
                        2,
                        Long.class,
                        3L,
                        Double.class,
                        4.5,
                        Float.class,
                        5.5f,
                        Boolean.class,
                        true)
                .get(raw);
        if (simple != null || depth > FULL_DEPTH || !raw.getName().startsWith("org.telegram")) {
            return simple;
        }
        if (raw.isEnum()) {
            return raw.getEnumConstants()[0];
        }
        if (raw == InputFile.class) {
            return new InputFile(upload(), "same-name");
        }
        List<Class<?>> choices = CONCRETE_CLASSES.contains(raw)
                ? List.of(raw)
                : CONCRETE_CLASSES.stream().filter(raw::isAssignableFrom).toList();
        return filled(choices.get(variant % choices.size()), depth);
    }

    private Object filled(Class<?> type, int depth) throws ReflectiveOperationException {
        Constructor<?> constructor = Arrays.stream(type.getDeclaredConstructors())
                .filter(each -> Arrays.stream(each.getParameterTypes())
                        .noneMatch(parameter -> parameter.getName().endsWith("Builder")))
                .min(Comparator.<Constructor<?>>comparingInt(Constructor::getParameterCount)
                        .thenComparing(Constructor::toString))
                .orElseThrow();
        constructor.setAccessible(true);
        List<Object> arguments = new ArrayList<>();
        for (Type parameter : constructor.getGenericParameterTypes()) {
            arguments.add(new Specimens(0).placeholder(parameter));
        }
        Object specimen = constructor.newInstance(arguments.toArray());
        for (Field field : fields(type)) {
            if (!field.getType().isPrimitive() && !Modifier.isFinal(field.getModifiers())) {
                field.setAccessible(true);
                field.set(specimen, of(field.getGenericType(), depth + 1));
            }
        }
        if (specimen instanceof InputMedia media) {
            media.setMedia(upload(), "same-name");
        } else if (specimen instanceof InputPaidMedia media) {
            media.setMedia(upload(), "same-name");
        }
        return specimen;
    }

    /** Something that a constructor accepts; the fields are set afterwards. */
    private Object placeholder(Type type) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType) {
            return List.of();
        }
        return type == boolean.class ? false : of(type, FULL_DEPTH);
    }

    private InputStream upload() {
        String content = "upload " + uploads.size();
        uploads.add(content);
        return new ByteArrayInputStream(content.getBytes(UTF_8));
    }

    private static List<Class<?>> concreteClasses() {
        try (var jar = new JarFile(new File(InputFile.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI()))) {
            List<Class<?>> classes = new ArrayList<>();
            for (String name : jar.stream().map(JarEntry::getName).sorted().toList()) {
                if (name.matches("org/[^$]+\\.class")) {
                    classes.add(Class.forName(name.replace(".class", "").replace('/', '.')));
                }
            }
            return classes.stream()
                    .filter(type -> !Modifier.isAbstract(type.getModifiers()))
                    .toList();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
