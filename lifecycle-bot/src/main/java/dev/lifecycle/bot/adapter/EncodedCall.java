package dev.lifecycle.bot.adapter;

import dev.lifecycle.bot.message.Media;
import java.util.Map;

/**
 * A call of the platform's own API, in a form that the bot can store. A later release of the adapter must still read it.
 *
 * @param method the platform's name for it
 * @param parameters in a form of the adapter's choice, such as JSON
 * @param files its uploads, under names of the adapter's choice
 */
public record EncodedCall(String method, String parameters, Map<String, Media.Bytes> files) {}
