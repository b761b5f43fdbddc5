package shop;

import dev.lifecycle.bus.EventName;

@EventName("order.paid")
record OrderPaid(long id) {}
