package dev.lifecycle.internal;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes hidden copies of a class. The JIT profiles each copy on its own, and takes its class data for a constant. Copies
 * only add speed, so callers go without where none can be made: in a native image, or after a tool that shrinks jars
 * has dropped the class.
 */
public final class ClassTemplate {

    private static final Logger log = LoggerFactory.getLogger(ClassTemplate.class);
    private static final boolean NATIVE_IMAGE = System.getProperty("org.graalvm.nativeimage.imagecode") != null;

    private final MethodHandles.Lookup lookup;
    private final String simpleName;

    /** Null once it is known that no copy can be made. */
    private volatile byte @Nullable [] bytes;

    /** Reads the class of that simple name from the package of the lookup. */
    public ClassTemplate(MethodHandles.Lookup lookup, String simpleName) {
        this.lookup = lookup;
        this.simpleName = simpleName;
        this.bytes = NATIVE_IMAGE ? null : read(lookup.lookupClass(), simpleName);
    }

    /** For a copy's initializer: the class data that it was made with. */
    public static <T> T classData(MethodHandles.Lookup copy, Class<T> type) {
        try {
            return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, type);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Whether it is worth calling {@link #instantiate}. */
    public boolean isAvailable() {
        return bytes != null;
    }

    /**
     * An instance of a new copy, from its one constructor. The copy is unloaded when the instance is gone.
     *
     * @return null if no copy can be made
     */
    public @Nullable Object instantiate(Object classData, @Nullable Object... arguments) {
        byte[] template = bytes;
        if (template == null) {
            return null;
        }
        try {
            MethodHandles.Lookup copy = lookup.defineHiddenClassWithClassData(template, classData, true);
            Constructor<?> constructor = copy.lookupClass().getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException | LinkageError | RuntimeException failure) {
            bytes = null;
            log.info("Cannot copy {}, so handlers are called a little more slowly: {}", simpleName, failure.toString());
            return null;
        }
    }

    private static byte @Nullable [] read(Class<?> neighbour, String simpleName) {
        try (InputStream in = neighbour.getResourceAsStream(simpleName + ".class")) {
            if (in == null) {
                throw new FileNotFoundException(simpleName + ".class");
            }
            return in.readAllBytes();
        } catch (IOException failure) {
            log.info("Cannot read {}, so handlers are called a little more slowly: {}", simpleName, failure.toString());
            return null;
        }
    }
}
