package dev.lifecycle.spring.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import java.util.Map;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.cfg.Configuration;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.format.jackson.Jackson3JsonFormatMapper;
import org.hibernate.type.format.jackson.JacksonJsonFormatMapper;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.util.ClassUtils;

class HibernateJsonCheckTests {

    private static final String PROPERTY = "hibernate.type.json_format_mapper";

    record Address(String postCode) {}

    @Embeddable
    record Size(int width, int height) {}

    @Embeddable
    record Label(@JdbcTypeCode(SqlTypes.JSON) Address sender) {}

    @Entity(name = "Customer")
    static class Customer {
        @Id
        long id;

        @JdbcTypeCode(SqlTypes.JSON)
        Address address;

        @JdbcTypeCode(SqlTypes.JSON)
        List<Address> former;

        @JdbcTypeCode(SqlTypes.JSON_ARRAY)
        List<Address> branches;

        @JdbcTypeCode(SqlTypes.JSON)
        Map<String, Object> notes;

        @JdbcTypeCode(SqlTypes.JSON)
        Label label;
    }

    @Entity(name = "Parcel")
    static class Parcel {
        @Id
        long id;

        @JdbcTypeCode(SqlTypes.JSON)
        String raw;

        @JdbcTypeCode(SqlTypes.JSON)
        Size size;

        @JdbcTypeCode(SqlTypes.JSON_ARRAY)
        List<String> tags;
    }

    @Test
    void namesEveryColumnThatAMapperWritesAndThePropertyToSet() {
        assertThatThrownBy(() -> mapperOf(unit(Customer.class, Parcel.class)))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(
                        "columns: Customer.address, Customer.branches, Customer.former, Customer.label, Customer.notes.")
                .hasMessageContaining("spring.jpa.properties." + PROPERTY + "=jackson3");
    }

    @Test
    void columnsThatNoMapperWritesNeedNoProperty() {
        assertThat(mapperOf(unit(Parcel.class))).isInstanceOf(JacksonJsonFormatMapper.class);
    }

    @Test
    void eitherChoiceIsAccepted() {
        assertThat(mapperOf(unit(Customer.class).setProperty(PROPERTY, "jackson3")))
                .isInstanceOf(Jackson3JsonFormatMapper.class);
        assertThat(mapperOf(unit(Customer.class).setProperty(PROPERTY, "jackson")))
                .isInstanceOf(JacksonJsonFormatMapper.class);
    }

    @Test
    void jackson2IsNotQuestionedWithoutTheBotOrWithoutAnotherLibrary() {
        for (String hidden : List.of("dev.lifecycle.bot", "tools.jackson")) {
            ClassLoader original = ClassUtils.overrideThreadContextClassLoader(new FilteredClassLoader(hidden));
            try {
                assertThat(mapperOf(unit(Customer.class))).isInstanceOf(JacksonJsonFormatMapper.class);
            } finally {
                ClassUtils.overrideThreadContextClassLoader(original);
            }
        }
    }

    /** A persistence unit that starts without a database. */
    private static Configuration unit(Class<?>... entities) {
        return new Configuration()
                .addAnnotatedClasses(entities)
                .setProperty("hibernate.boot.allow_jdbc_metadata_access", "false")
                .setProperty("jakarta.persistence.database-product-name", "PostgreSQL");
    }

    private static Object mapperOf(Configuration unit) {
        try (SessionFactory factory = unit.buildSessionFactory()) {
            return factory.unwrap(SessionFactoryImplementor.class)
                    .getSessionFactoryOptions()
                    .getJsonFormatMapper();
        }
    }
}
