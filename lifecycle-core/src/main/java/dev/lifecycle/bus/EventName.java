package dev.lifecycle.bus;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives an event class a dotted name. A {@linkplain Emitter#publish published} event of that class then also reaches the
 * handlers of the name, of its parents and of {@code *}. A subclass has its superclass's name unless it declares one.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
public @interface EventName {

    /** The name, such as {@code order.paid}. */
    String value();
}
