import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from './contract';

const bridge: Bridge = {
  ask: (channel, request) => ipcRenderer.invoke('ask', channel, request),
  listen: (listener) => {
    ipcRenderer.on('notice', (_, notice) => listener(notice));
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('dispatch', bridge);
