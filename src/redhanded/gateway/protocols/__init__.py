"""The model APIs whose tool calls the gateway can read and hold."""
