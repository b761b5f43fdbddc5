package example;

record OrderPaid(long id, String email) {}
