package dev.lifecycle.spring;

import dev.lifecycle.bot.handler.UpdateContext;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Shows the chat that the bot is typing while this handler runs, as {@link UpdateContext#showTyping} does. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface Typing {}
