package dev.lifecycle.spring.host;

import dev.lifecycle.SetupException;
import java.util.List;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.cfg.MappingSettings;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.mapping.AggregateColumn;
import org.hibernate.mapping.BasicValue;
import org.hibernate.mapping.Column;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;
import org.hibernate.type.descriptor.java.BasicPluralJavaType;
import org.hibernate.type.descriptor.java.JavaType;
import org.hibernate.type.descriptor.java.spi.JsonJavaType;
import org.hibernate.type.descriptor.java.spi.UnknownBasicJavaType;
import org.hibernate.type.descriptor.jdbc.ArrayJdbcType;
import org.hibernate.type.descriptor.jdbc.JsonArrayJdbcType;
import org.hibernate.type.descriptor.jdbc.JsonJdbcType;
import org.hibernate.type.format.jackson.JacksonJsonFormatMapper;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Stops start-up where the bot's Jackson 2 may have changed how Hibernate writes a JSON column.
 *
 * <p>Hibernate prefers Jackson 2 to Jackson 3 and JSON-B, and Jackson 2 ignores annotations of theirs, so stored rows could
 * stop loading. Choosing the other mapper here would do the same harm to an application that has had Jackson 2 all along.
 * Only its developer knows which one wrote the rows.
 *
 * <p>Hibernate finds this class as a service, and calls it for every persistence unit before the unit is used.
 */
public final class HibernateJsonCheck implements Integrator {

    private static final String JACKSON_3_MAPPER = "org.hibernate.type.format.jackson.Jackson3JsonFormatMapper";

    @Override
    public void integrate(Metadata metadata, BootstrapContext bootstrap, SessionFactoryImplementor factory) {
        ClassLoader loader = ClassUtils.getDefaultClassLoader();
        String displaced = mapperWithoutJackson2(loader);
        if (displaced == null
                || !JsonLibraries.botBringsJackson2(loader)
                || factory.getProperties().get(MappingSettings.JSON_FORMAT_MAPPER) != null) {
            return;
        }
        List<String> columns = metadata.collectTableMappings().stream()
                .flatMap(table -> table.getColumns().stream()
                        .filter(HibernateJsonCheck::usesMapper)
                        .map(column -> table.getName() + "." + column.getName()))
                .sorted()
                .toList();
        if (!columns.isEmpty()
                && factory.getSessionFactoryOptions().getJsonFormatMapper() instanceof JacksonJsonFormatMapper) {
            throw new SetupException(
                    "Lifecycle's bot brings Jackson 2, which Hibernate prefers to the application's other JSON library. "
                            + "That could change the format of these JSON columns: " + String.join(", ", columns) + ".",
                    "Set spring.jpa.properties." + MappingSettings.JSON_FORMAT_MAPPER + "=" + displaced
                            + " to keep the format that Hibernate uses without Jackson 2. Set it to jackson instead if "
                            + "the rows were written with Jackson 2 on the class path.");
        }
    }

    /** Not every supported version of Hibernate has a default for this method. */
    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {}

    /** Hibernate's short name for its next choice. Its older versions have no mapper for Jackson 3. */
    private static @Nullable String mapperWithoutJackson2(@Nullable ClassLoader loader) {
        if (ClassUtils.isPresent(JsonLibraries.JACKSON_3, loader) && ClassUtils.isPresent(JACKSON_3_MAPPER, loader)) {
            return "jackson3";
        }
        return ClassUtils.isPresent(JsonLibraries.JSONB, loader) ? "jsonb" : null;
    }

    /** Hibernate writes strings, embeddables and arrays of the types that it knows without a mapper. */
    private static boolean usesMapper(Column column) {
        if (column instanceof AggregateColumn aggregate) {
            return aggregate.getComponent().getAggregatedColumns().stream().anyMatch(HibernateJsonCheck::usesMapper);
        }
        if (!(column.getValue() instanceof BasicValue value)) {
            return false;
        }
        BasicValue.Resolution<?> type = value.resolve();
        if (type.getJdbcType() instanceof ArrayJdbcType array
                && type.getRelationalJavaType() instanceof BasicPluralJavaType<?> list) {
            JavaType<?> element = list.getElementJavaType();
            return element instanceof JsonJavaType
                    || (array instanceof JsonArrayJdbcType && element instanceof UnknownBasicJavaType);
        }
        return type.getJdbcType() instanceof JsonJdbcType
                && type.getRelationalJavaType().getJavaType() != String.class;
    }
}
