package example;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.annotation.JsonNaming;

@Entity
class Customer {

    /** Jackson 2 does not know this annotation, and would write {@code postCode}. */
    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    record Address(String postCode) {}

    @Id
    @GeneratedValue
    Long id;

    @JdbcTypeCode(SqlTypes.JSON)
    Address address;
}
